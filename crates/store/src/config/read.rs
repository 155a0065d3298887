//! Reads each setting by itself, so that a fault in one costs no other.

use std::time::Duration;

use handrail_engine::builtin::{self, Takes};
use handrail_engine::map::{self, MapError, Response, Table};
use handrail_engine::tool::{Setting, ToolKind};
use handrail_engine::{glob, suggest};

use super::{AGENTS, Config, Switches};

type Result<T> = std::result::Result<T, Box<MapError>>;

const FORMAT: u64 = 1;
const KEYS: &[&str] = &[
    "format",
    "ask_wait",
    "fail_closed",
    "monitor",
    "agents",
    "servers",
    "spend",
    "journal",
    "judge",
    "builtin",
    "optional",
    "routes",
    "review",
    "taint",
    "tools",
];
const MOST_FAULTS: usize = 20;

/// An error means that nothing could be read.
pub fn read(file: &str, text: &str) -> Result<(Config, Vec<MapError>)> {
    let document = map::document(file, text)?;
    let root = Table::root(file, &document);
    root.check_format(FORMAT)?;
    let mut reader = Reader { config: Config::default(), faults: root.unknown_keys(KEYS).collect() };
    reader.general(&root);
    reader.agents(&root);
    reader.servers(&root);
    reader.config.spend = super::spend::read(&root, &mut reader.faults);
    reader.config.judge = super::judge::read(&root, &mut reader.faults);
    reader.builtin(&root);
    reader.optional(&root);
    reader.routes(&root);
    reader.tools(&root);
    reader.taint(&root);
    reader.faults.sort_by_key(|fault| (fault.line, fault.column));
    reader.config.spend.heed(&reader.faults, text);
    reader.faults.truncate(MOST_FAULTS);
    Ok((reader.config, reader.faults))
}

struct Reader {
    config: Config,
    faults: Vec<MapError>,
}

impl Reader {
    fn note<T>(&mut self, setting: Result<Option<T>>) -> Option<T> {
        setting.map_err(|fault| self.faults.push(*fault)).ok()?
    }

    fn table<'t>(&mut self, parent: &Table<'t>, key: &str, known: &[&str]) -> Option<Table<'t>> {
        let table = self.note(parent.table(key))?;
        self.faults.extend(table.unknown_keys(known));
        Some(table)
    }

    fn general(&mut self, root: &Table) {
        if let Some(seconds) = self.note(root.whole_number("ask_wait")) {
            self.config.ask_wait = Duration::from_secs(seconds);
        }
        self.config.fail_closed = self.note(root.flag("fail_closed")).unwrap_or_default();
        let diff_tool = self.table(root, "review", &["diff_tool"]).and_then(|of| self.note(of.text("diff_tool")));
        self.config.diff_tool = diff_tool.filter(|command| !command.trim().is_empty());
        let faults = self.faults.len();
        let days = self.table(root, "journal", &["keep_days"]).and_then(|of| self.note(of.whole_number("keep_days")));
        // What is deleted cannot be brought back, so a misread limit deletes nothing.
        self.config.keep_days = days.unwrap_or(if self.faults.len() > faults { 0 } else { self.config.keep_days });
    }

    fn agents(&mut self, root: &Table) {
        let Some(agents) = self.table(root, "agents", AGENTS) else { return };
        for id in AGENTS {
            let wait = self.table(&agents, id, &["ask_wait"]).and_then(|of| self.note(of.whole_number("ask_wait")));
            self.config.agent_ask_wait.extend(wait.map(|seconds| ((*id).to_owned(), Duration::from_secs(seconds))));
        }
    }

    fn servers(&mut self, root: &Table) {
        self.config.monitor = self.note(root.flag("monitor")).unwrap_or_default();
        let Some(servers) = self.note(root.table("servers")) else { return };
        for name in servers.keys() {
            let Some(table) = self.table(&servers, name, &["dry_run", "approve", "monitor"]) else { continue };
            // Where a value is misread, as `"yes"` is, the more careful setting holds.
            let mut flag = |key, careful| self.note(table.flag(key).map(Some)).map_or(careful, |on| on == Some(true));
            let switches = Switches {
                dry_run: flag("dry_run", true),
                approve: flag("approve", true),
                monitor: flag("monitor", false),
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
            self.config.builtin.responses.extend(setting);
        }
    }

    fn optional(&mut self, root: &Table) {
        let ids: Vec<_> = builtin::OPTIONAL.iter().map(|optional| optional.id).collect();
        let Some(table) = self.table(root, "optional", &ids) else { return };
        for builtin::Optional { id, takes, .. } in builtin::OPTIONAL.iter().filter(|map| table.item(map.id).is_some()) {
            let list = match takes {
                Takes::Flag => table.flag(id).map(|on| on.filter(|on| *on).map(|_| Vec::new())),
                _ if table.flag(id) == Ok(Some(false)) => Ok(None),
                _ => allowed(&table, id, *takes).map(Some),
            };
            let list = self.note(list);
            self.config.builtin.optional.extend(list.map(|list| ((*id).to_owned(), list)));
        }
    }

    fn routes(&mut self, root: &Table) {
        let Some(table) = self.table(root, "routes", &["facilitator"]) else { return };
        self.config.facilitator = self.note(table.text("facilitator"));
    }

    fn taint(&mut self, root: &Table) {
        let keys = ["enabled", "keep_minutes", "sources", "trusted_sources", "trusted_hosts"];
        let Some(table) = self.table(root, "taint", &keys) else { return };
        self.config.taint.enabled = self.note(table.flag("enabled")).unwrap_or_default();
        if let Some(minutes) = self.note(table.whole_number("keep_minutes")) {
            self.config.taint.keep = Duration::from_secs(minutes.saturating_mul(60));
        }
        let mut list = |key, takes| self.note(allowed(&table, key, takes).map(Some)).unwrap_or_default();
        let lists =
            (list("sources", Takes::Paths), list("trusted_sources", Takes::Paths), list("trusted_hosts", Takes::Hosts));
        let taint = &mut self.config.taint;
        (taint.sources, taint.trusted_sources, taint.trusted_hosts) = lists;
    }

    fn tools(&mut self, root: &Table) {
        let Some(apps) = self.note(root.table("tools")) else { return };
        for app in apps.keys() {
            let Some(tools) = self.note(pattern_key(&apps, app).and_then(|()| apps.table(app))) else { continue };
            for tool in tools.keys() {
                let kinds = [("read", ToolKind::Read), ("write", ToolKind::Write)];
                let kind = self.note(pattern_key(&tools, tool).and_then(|()| tools.keyword(tool, &kinds)));
                self.config.tools.user.extend(kind.map(|kind| Setting { app: app.into(), tool: tool.into(), kind }));
            }
        }
    }
}

fn allowed(table: &Table, key: &str, takes: Takes) -> Result<Vec<String>> {
    let list = map::patterns(table, key)?;
    if let Some(excluded) = list.iter().find(|pattern| pattern.starts_with('!')) {
        return Err(table.error(key, format!("`{excluded}` starts with !"), "List only what is allowed."));
    }
    if takes == Takes::Hosts { table.check_hosts(key, &list).map(|()| list) } else { Ok(list) }
}

fn pattern_key(table: &Table, key: &str) -> Result<()> {
    glob::fault(key).map_or(Ok(()), |fault| {
        Err(table.error(key, format!("`{key}` is not a pattern: {fault}"), "A name may use *, ?, [a-z] and {a,b}."))
    })
}
