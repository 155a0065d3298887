//! Reads each setting by itself, so that a fault in one costs no other.

use std::time::Duration;

use handrail_analysis::tool::{Setting, ToolKind};
use handrail_base::{glob, suggest};
use handrail_engine::builtin::Takes;
use handrail_engine::map::{MapError, Response, Table};
use handrail_engine::{builtin, map};

use super::unread::{spellings, strangers};
use super::{Checkpoints, Config, Switches, Unread};

type Result<T> = std::result::Result<T, Box<MapError>>;

const FORMAT: u64 = 1;
const KEYS: &[&str] = &[
    "format",
    "ask_wait",
    "fail_closed",
    "fail_open",
    "monitor",
    "agents",
    "servers",
    "spend",
    "journal",
    "checkpoints",
    "judge",
    "builtin",
    "optional",
    "production",
    "routes",
    "review",
    "taint",
    "tools",
];
const SWITCHES: &[&str] = &["dry_run", "approve", "monitor"];
/// An unknown key that is nearest to one of these was meant to tighten something.
const TIGHTENING: &[&str] = &["servers", "optional", "production", "taint", "tools", "judge", "dry_run", "approve"];
const MOST_FAULTS: usize = 20;

/// Each fault comes with a sentence on what it leads to. An error means that nothing could be read.
pub fn read(file: &str, text: &str) -> Result<(Config, Vec<(MapError, &'static str)>)> {
    let document = map::document(file, text)?;
    let root = Table::root(file, &document);
    root.check_format(FORMAT)?;
    let faults = root.unknown_keys(KEYS).collect();
    let mut reader = Reader { config: Config::default(), faults, read_with_care: Vec::new() };
    reader.misplaced(&root, KEYS);
    reader.general(&root);
    reader.checkpoints(&root);
    reader.agents(&root);
    reader.servers(&root);
    reader.config.spend = super::spend::read(&root, &mut reader.faults);
    reader.config.judge = super::judge::read(&root, &mut reader.faults);
    reader.builtin(&root);
    reader.optional(&root);
    reader.production(&root);
    reader.routes(&root);
    reader.tools(&root);
    reader.taint(&root);
    reader.faults.sort_by_key(|fault| (fault.line, fault.column));
    reader.config.spend.heed(&reader.faults, text);
    reader.faults.truncate(MOST_FAULTS);
    let faults = reader.faults.iter().map(|fault| (fault.clone(), reader.effect_of(fault))).collect();
    Ok((reader.config, faults))
}

struct Reader {
    config: Config,
    faults: Vec<MapError>,
    /// The lines of the faulty settings that were taken in their strictest sense.
    read_with_care: Vec<usize>,
}

impl Reader {
    fn effect_of(&self, fault: &MapError) -> &'static str {
        if self.config.spend.fault == Some(fault.to_string()) {
            "Nothing is paid until this is fixed."
        } else if self.config.unread.iter().any(|unread| unread.fault.line == fault.line) {
            "The writes that it might cover cannot be checked in full."
        } else if self.read_with_care.contains(&fault.line) {
            "Until then, its strictest value is used."
        } else {
            "This setting is ignored."
        }
    }

    /// The fault at `key`, which has been noted, may hide a protection.
    fn unread(&mut self, table: &Table, key: &str, server: Option<&str>) {
        let here = table.error(key, format!("`{key}` cannot be read"), "Run `handrail rules lint`.");
        let fault = self.faults.iter().find(|fault| fault.line == here.line).cloned().unwrap_or(*here);
        self.config.unread.push(Unread { server: server.map(str::to_owned), fault });
    }

    /// Finds the protections that are misspelt as a whole table, or stand in a table that does not take them.
    fn misplaced(&mut self, table: &Table, known: &[&str]) {
        let unknown = table.keys().filter(|key| !known.iter().any(|name| name.eq_ignore_ascii_case(key)));
        unknown.take(10).for_each(|key| self.heed_if_protection(table, key, known));
    }

    /// For a key that has a fault. It may be a protection, or a table with one in it.
    fn heed_if_protection(&mut self, table: &Table, key: &str, known: &[&str]) {
        let is_protection = |table: &Table, key: &str| {
            let optional = builtin::OPTIONAL.iter().map(|optional| optional.id);
            let meant = suggest::closest(key, known.iter().chain(TIGHTENING).copied().chain(optional));
            table.flag(key) != Ok(Some(false))
                && meant.is_some_and(|name| TIGHTENING.contains(&name) || builtin::is_optional(name))
        };
        let inner = table.table(key).ok().flatten();
        if is_protection(table, key)
            || inner.is_some_and(|inner| inner.keys().take(10).any(|key| is_protection(&inner, key)))
        {
            self.unread(table, key, None);
        }
    }

    /// For a switch that tightens, and so is on unless it is plainly off: also if it is misspelt, or set to `"yes"`.
    fn is_on(&mut self, table: &Table, name: &str, known: &[&str]) -> bool {
        let mut is_on = false;
        for key in spellings(table, name, known) {
            let flag = self.note(table.flag(key));
            if flag != Some(false) {
                is_on = true;
                self.take_with_care(table, key, flag.is_none() || !key.eq_ignore_ascii_case(name));
            }
        }
        is_on
    }

    fn take_with_care(&mut self, table: &Table, key: &str, is_faulty: bool) {
        self.read_with_care.extend(is_faulty.then(|| table.error(key, "", "").line));
    }

    /// For a table of protections, where a key that is near none of the `known` ones is one that cannot be read.
    fn protections<'t>(
        &mut self,
        parent: &Table<'t>,
        key: &str,
        known: &[&str],
        server: Option<&str>,
    ) -> Option<Table<'t>> {
        let table = self.note(parent.table(key));
        if table.is_none() && parent.item(key).is_some() && parent.flag(key) != Ok(Some(false)) {
            self.unread(parent, key, server);
        }
        let table = table?;
        self.faults.extend(table.unknown_keys(known));
        strangers(&table, known).into_iter().for_each(|key| self.unread(&table, key, server));
        Some(table)
    }

    fn note<T>(&mut self, setting: Result<Option<T>>) -> Option<T> {
        setting.map_err(|fault| self.faults.push(*fault)).ok()?
    }

    fn table<'t>(&mut self, parent: &Table<'t>, key: &str, known: &[&str]) -> Option<Table<'t>> {
        let table = self.note(parent.table(key))?;
        self.faults.extend(table.unknown_keys(known));
        self.misplaced(&table, known);
        Some(table)
    }

    fn general(&mut self, root: &Table) {
        if let Some(seconds) = self.note(root.whole_number("ask_wait")) {
            self.config.ask_wait = Duration::from_secs(seconds);
        }
        self.config.fail_closed = self.is_on(root, "fail_closed", KEYS);
        self.config.fail_open = self.note(root.flag("fail_open")).unwrap_or_default();
        if self.config.fail_closed && std::mem::take(&mut self.config.fail_open) {
            self.faults.push(*root.error("fail_open", "`fail_closed` is on too", "Keep one of the two."));
        }
        let diff_tool = self.table(root, "review", &["diff_tool"]).and_then(|of| self.note(of.text("diff_tool")));
        self.config.diff_tool = diff_tool.filter(|command| !command.trim().is_empty());
        let faults = self.faults.len();
        let days = self.table(root, "journal", &["keep_days"]).and_then(|of| self.note(of.whole_number("keep_days")));
        // What is deleted cannot be brought back, so a misread limit deletes nothing.
        self.config.keep_days = days.unwrap_or(if self.faults.len() > faults { 0 } else { self.config.keep_days });
    }

    fn checkpoints(&mut self, root: &Table) {
        let Some(table) = self.table(root, "checkpoints", &["enabled", "max_mib", "keep_days"]) else { return };
        let usual = self.config.checkpoints;
        let mut limit = |key| {
            let is_zero = || table.error(key, format!("`{key}` is 0"), "To keep nothing, set `enabled = false`.");
            self.note(table.whole_number(key).and_then(|it| if it == Some(0) { Err(is_zero()) } else { Ok(it) }))
        };
        let (max_mib, keep_days) =
            (limit("max_mib").unwrap_or(usual.max_mib), limit("keep_days").unwrap_or(usual.keep_days));
        let enabled = self.note(table.flag("enabled")).unwrap_or(usual.enabled);
        self.config.checkpoints = Checkpoints { enabled, max_mib, keep_days };
    }

    fn agents(&mut self, root: &Table) {
        let ids: Vec<_> = handrail_base::agents::ALL.iter().map(|agent| agent.id).collect();
        let Some(agents) = self.table(root, "agents", &ids) else { return };
        for id in ids {
            let wait = self.table(&agents, id, &["ask_wait"]).and_then(|of| self.note(of.whole_number("ask_wait")));
            self.config.agent_ask_wait.extend(wait.map(|seconds| (id.to_owned(), Duration::from_secs(seconds))));
        }
    }

    fn servers(&mut self, root: &Table) {
        self.config.monitor = self.note(root.flag("monitor")).unwrap_or_default();
        let Some(servers) = self.note(root.table("servers")) else {
            return root.item("servers").into_iter().for_each(|_| self.unread(root, "servers", None));
        };
        for name in servers.keys() {
            // `dry_run = true` straight under `[servers]` names no server.
            let server = suggest::closest(name, SWITCHES.iter().copied()).is_none().then_some(name);
            let Some(table) = self.protections(&servers, name, SWITCHES, server) else { continue };
            let switches = Switches {
                dry_run: self.is_on(&table, "dry_run", SWITCHES),
                approve: self.is_on(&table, "approve", SWITCHES),
                monitor: self.note(table.flag("monitor")).unwrap_or_default(),
            };
            let known = self.config.servers.entry(name.to_lowercase()).or_default();
            *known = known.or(switches);
        }
    }

    fn builtin(&mut self, root: &Table) {
        let Some(table) = self.note(root.table("builtin")) else { return };
        let [stop, ask, nudge] = Response::CHOICES.map(|(name, response)| (name, Some(response)));
        for key in table.keys() {
            let setting = match builtin::rule_ids().find(|id| id.eq_ignore_ascii_case(key)) {
                Some(id) if table.flag(key) == Ok(Some(false)) => Ok(Some((id.to_owned(), None))),
                Some(id) => (table.keyword(key, &[stop, ask, nudge, ("off", None)]))
                    .map(|response| response.map(|response| (id.to_owned(), response))),
                None => {
                    let advice = suggest::closest(key, builtin::rule_ids()).map_or_else(
                        || "`handrail rules list` shows them.".into(),
                        |id| format!("Did you mean `{id}`?"),
                    );
                    Err(table.error(key, format!("no built-in rule has the id `{key}`"), advice))
                }
            };
            let setting = self.note(setting);
            if setting.is_none() {
                self.heed_if_protection(&table, key, &builtin::rule_ids().collect::<Vec<_>>());
            }
            self.config.builtin.responses.extend(setting);
        }
    }

    fn optional(&mut self, root: &Table) {
        let ids: Vec<_> = builtin::OPTIONAL.iter().map(|optional| optional.id).collect();
        let Some(table) = self.protections(root, "optional", &ids, None) else { return };
        for builtin::Optional { id, takes, .. } in builtin::OPTIONAL {
            let list = match takes {
                Takes::Flag => self.is_on(&table, id, &ids).then(Vec::new),
                _ => {
                    let mut keys = spellings(&table, id, &ids).into_iter();
                    keys.find(|key| table.flag(key) != Ok(Some(false))).map(|key| {
                        // A list with a fault allows nothing.
                        let list = self.note(allowed(&table, key, *takes).map(Some));
                        self.take_with_care(&table, key, list.is_none() || !key.eq_ignore_ascii_case(id));
                        list.unwrap_or_default()
                    })
                }
            };
            self.config.builtin.optional.extend(list.map(|list| ((*id).to_owned(), list)));
        }
    }

    fn production(&mut self, root: &Table) {
        let Some(table) = self.protections(root, "production", &["names"], None) else { return };
        for key in spellings(&table, "names", &["names"]) {
            match self.note(listed(&table, key).map(Some)) {
                Some(names) => self.config.production.extend(names),
                None => self.unread(&table, key, None),
            }
        }
    }

    fn routes(&mut self, root: &Table) {
        let Some(table) = self.table(root, "routes", &["facilitator"]) else { return };
        self.config.facilitator = self.note(table.text("facilitator"));
    }

    fn taint(&mut self, root: &Table) {
        let keys = ["enabled", "keep_minutes", "sources", "trusted_sources", "trusted_hosts"];
        let Some(table) = self.protections(root, "taint", &keys, None) else { return };
        self.config.taint.enabled = self.is_on(&table, "enabled", &keys);
        let is_sound = |key: &&str| key.eq_ignore_ascii_case("sources") && listed(&table, key).is_ok();
        for key in spellings(&table, "sources", &keys).into_iter().filter(|key| !is_sound(key)) {
            self.faults.extend(listed(&table, key).err().map(|fault| *fault));
            self.unread(&table, key, None);
        }
        if let Some(minutes) = self.note(table.whole_number("keep_minutes")) {
            self.config.taint.keep = Duration::from_secs(minutes.saturating_mul(60));
        }
        self.config.taint.sources = listed(&table, "sources").unwrap_or_default();
        self.config.taint.trusted_sources = self.note(listed(&table, "trusted_sources").map(Some)).unwrap_or_default();
        self.config.taint.trusted_hosts =
            self.note(allowed(&table, "trusted_hosts", Takes::Hosts).map(Some)).unwrap_or_default();
    }

    fn tools(&mut self, root: &Table) {
        let Some(apps) = self.note(root.table("tools")) else { return };
        for app in apps.keys() {
            let Some(tools) = self.note(pattern_key(&apps, app).and_then(|()| apps.table(app))) else { continue };
            for tool in tools.keys() {
                let kinds = [("read", ToolKind::Read), ("write", ToolKind::Write)];
                let kind = self.note(pattern_key(&tools, tool).and_then(|()| tools.keyword(tool, &kinds)));
                self.take_with_care(&tools, tool, kind.is_none());
                if kind.is_none() && tools.flag(tool).is_ok() {
                    self.heed_if_protection(&tools, tool, &[]);
                }
                if glob::fault(tool).is_none() {
                    let kind = kind.unwrap_or(ToolKind::Write);
                    self.config.tools.user.push(Setting { app: app.into(), tool: tool.into(), kind });
                }
            }
        }
    }
}

fn listed(table: &Table, key: &str) -> Result<Vec<String>> {
    let list = map::patterns(table, key)?;
    match list.iter().find(|pattern| pattern.starts_with('!')) {
        Some(excluded) => Err(table.error(key, format!("`{excluded}` starts with !"), "List only what is allowed.")),
        None => Ok(list),
    }
}

fn allowed(table: &Table, key: &str, takes: Takes) -> Result<Vec<String>> {
    let list = listed(table, key)?;
    match takes {
        Takes::Hosts => table.check_hosts(key, &list).map(|()| list),
        _ => map::check_paths(table, key, &list),
    }
}

fn pattern_key(table: &Table, key: &str) -> Result<()> {
    glob::fault(key).map_or(Ok(()), |fault| {
        Err(table.error(key, format!("`{key}` is not a pattern: {fault}"), "A name may use *, ?, [a-z] and {a,b}."))
    })
}
