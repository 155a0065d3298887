//! What the words of a command say about a program that has no row: a destroying verb, aimed at something that lasts.

use handrail_base::text::listed;

use super::{Invocation, database, destroying, keepers, unknown};
use crate::effects::{Effect, is_disk_name};
use crate::shell::walk::Walker;
use crate::words::{Words, is_in};

/// These take away something lasting, whatever follows.
const FINAL_VERBS: &str = "destroy teardown undeploy unpublish decommission deprovision obliterate nuke yank flushall";
/// These are seldom said of a mere setting. So a resource's name is enough, as in `delete orders-db`, or an option.
const STRONG_VERBS: &str = "delete drop terminate purge wipe erase expunge truncate";
const WEAK_VERBS: &str = "del remove rm prune";
/// These destroy only when the kind of resource is named.
const EMPTYING_VERBS: &str = "flush reset empty clear";
const LASTING: &str = "account app application archive backup blob branch bucket cluster collection database dataset \
    datastore db deployment disk domain droplet elastic elasticsearch environment filesystem flash function index indices \
    instance jail keychain keyspace keystore lun machine mailbox model mongo mysql namespace org organization partition pipeline \
    pool postgres project queue raid redis release repo repository schema secret server site snapshot space stack storage \
    stream subscription subvolume table tablespace tenant topic vault vm volume wallet warehouse workspace zone";
/// The same word is a package manager's source of packages, which is removed and not deleted.
const ALSO_SOURCES: &str = "repo repository branch subscription";
/// Things that come back by themselves, or that are only a setting.
const PASSING: &str = "acl address alias bookmark build cache channel comment config context cron entry event extension favorite \
    filter history hook job key label link lock log login member message module news note notification package password \
    permission plugin policy preset profile reg replica role route rule schedule session set setting shortcut source tag task \
    team temp template test theme tmp token user var variable webhook";
/// After one of these, a destroying verb is only a name or a value.
const OTHER_VERBS: &str = "help test explain show list ls get search man describe";
const ADDING_VERBS: &str = "add create new set run exec install update edit move migrate generate g build";
/// Options that say a command goes to a server, or that it cannot be taken back.
const GRAVE_OPTIONS: &str =
    "host hostname endpoint region broker brokers id uuid confirm yes permanent permanently irreversible";
/// A program with one of these in its name is the client of some service.
const CLIENTS: [&str; 6] = ["ctl", "adm", "admin", "cli", "cloud", "manager"];
const WRITES_DISKS: &str = "format wipe erase flash burn write zero nuke restore destroy sanitize";
const QUERY_OPTIONS: &str = "-c -e -q -Q --command --execute --query --sql --statement";

fn is_one_of(list: &str, word: &str) -> bool {
    is_in(list, word) || word.strip_suffix('s').is_some_and(|one| is_in(list, one))
}

fn has(name: &Words, list: &str) -> bool {
    name.iter().any(|word| is_one_of(list, word))
}

pub fn is_lasting(kind: &str) -> bool {
    is_one_of(LASTING, kind)
}

/// Also parts a verb from the noun that it is run together with, as in `dropdb` and `zonepurge`.
fn words_of(name: &str) -> Words {
    let parted = |word: &str| {
        let mut verbs = [STRONG_VERBS, WEAK_VERBS, "destroy"].into_iter().flat_map(|list| list.split(' '));
        verbs.find_map(|verb| {
            let noun = word.strip_prefix(verb).or(word.strip_suffix(verb))?;
            (is_lasting(noun) || noun == "all").then(|| vec![verb.to_owned(), noun.to_owned()])
        })
    };
    Words(Words::of(name).0.into_iter().flat_map(|word| parted(&word).unwrap_or(vec![word])).collect())
}

/// A subcommand is one word, and no path or setting. A dot is a file's ending, except in `vm.delete`.
fn is_subcommand(text: &str) -> bool {
    let text = text.rsplit_once('.').filter(|(_, verb)| is_in(STRONG_VERBS, verb)).map_or(text, |(kind, _)| kind);
    text.len() <= 40 && text.chars().all(|it| it.is_ascii_alphanumeric() || "-_:".contains(it))
}

struct Wording {
    /// The program's name, and then its subcommands.
    names: Vec<Words>,
    options: Vec<Words>,
}

impl Wording {
    fn of<'t>(call: &Invocation, subcommands: impl Iterator<Item = &'t str>) -> Self {
        let is_long = |name: &&str| name.starts_with("--") || (name.starts_with('-') && name.len() > 5);
        let options = call.args.iter().take(24).filter_map(|arg| arg.text.split('=').next()).filter(is_long);
        let names = std::iter::once(words_of(call.program)).chain(subcommands.take(4).map(words_of));
        Self { names: names.collect(), options: options.map(words_of).collect() }
    }

    fn says(&self, list: &str) -> bool {
        self.names.iter().chain(&self.options).any(|name| name.has(list))
    }

    fn has_subcommand(&self, list: &str) -> bool {
        self.names.iter().skip(1).take(2).any(|name| name.is(list))
    }

    /// Whether the verb in this name is about something that is no loss.
    fn is_passing(&self, index: usize) -> bool {
        let after = self.names.get(index + 1).filter(|next| next.0.len() == 1);
        let around = self.names.iter().take(index + 1).skip(index.min(1)).chain(after);
        // `unpublish package` takes the package from everyone.
        !around.clone().any(|name| name.is("unpublish")) && around.into_iter().any(|name| has(name, PASSING))
    }

    fn follows_other_verb(&self, index: usize) -> bool {
        self.names.iter().take(index).skip(1).any(|name| name.is(ADDING_VERBS))
    }

    /// For a program that keeps lasting things.
    fn destroys_anything(&self) -> bool {
        let is_verb = |name: &Words| [FINAL_VERBS, STRONG_VERBS, WEAK_VERBS].iter().any(|list| name.has(list));
        let is_order = |option: &Words| option.0.len() == 1 && is_verb(option) && !self.has_subcommand(ADDING_VERBS);
        self.names
            .iter()
            .enumerate()
            .any(|(at, name)| is_verb(name) && !self.is_passing(at) && !self.follows_other_verb(at))
            || (self.options.iter().any(is_order) && !self.is_passing(self.names.len() - 1))
    }

    /// `is_remote` says that an operand is an address such as `s3://a`.
    fn destroys_resource(&self, is_remote: bool) -> bool {
        let is_grave = self.options.iter().any(|option| has(option, LASTING) || option.has(GRAVE_OPTIONS));
        let names_client = |word: &str| is_lasting(word) || CLIENTS.iter().any(|ending| word.ends_with(ending));
        let is_client = self.names.first().is_some_and(|program| program.iter().any(names_client));
        let is_aimed = |(index, name): (usize, &Words)| {
            // The program `yank` copies to the clipboard.
            if index == 0 && name.is("yank") {
                return false;
            }
            let is_strong = name.has(STRONG_VERBS);
            // What comes after the verb is the resource's kind, or only its name.
            let kind_after = self.names.get(index + 1).filter(|next| next.0.len() == 1 || is_strong);
            let around = self.names.iter().take(index + 1).skip(index.min(1)).chain(kind_after);
            let is_kind = |word: &str| is_lasting(word) && (is_strong || !is_one_of(ALSO_SOURCES, word));
            let is_of_lasting = around.flat_map(Words::iter).any(is_kind) || is_remote;
            let is_final =
                (index > 0 && name.starts_with(FINAL_VERBS)) || name.ends_with(FINAL_VERBS) || name.is("factoryreset");
            // `acme tunnel delete` is how the clients of services are worded, whatever they call their resources.
            let is_of_service =
                index > 1 || (index == 1 && (is_client || name.0.len() > 1 && name.ends_with(STRONG_VERBS)));
            let is_for_good = self.options.iter().any(|option| option.has("permanent permanently"));
            let destroys = is_final
                || (is_strong && (is_of_lasting || is_grave || is_of_service))
                || (name.has(WEAK_VERBS) && (is_of_lasting || is_for_good))
                || (name.has(EMPTYING_VERBS) && is_of_lasting);
            destroys && !self.is_passing(index) && !self.follows_other_verb(index)
        };
        let option_is_aimed = |option: &Words| {
            let is_verb = option.starts_with(STRONG_VERBS) || option.starts_with("destroy prune");
            is_verb && has(option, LASTING) && !has(option, PASSING)
        };
        self.names.iter().enumerate().any(is_aimed) || self.options.iter().any(option_is_aimed)
    }
}

pub fn check(walker: &mut Walker, call: &Invocation) {
    // No program is called `drop`: that is a line of SQL, which a shell does not run.
    if listed(unknown::TAKES_TEXT, call.program)
        || listed("drop alter", call.program)
        || call.only_rehearses()
        || !walker.spend(256)
    {
        return;
    }
    let operands: Vec<_> = call.options.operands.iter().take(8).map(|operand| operand.text.as_str()).collect();
    let wording = Wording::of(call, operands.iter().copied().take_while(|text| is_subcommand(text)));

    let is_disk = |operand: &&str| operand.strip_prefix("/dev/").is_some_and(is_disk_name);
    let is_image = |operand: &&str| operand.ends_with(".iso") || operand.ends_with(".img");
    let writes_image =
        operands.windows(2).any(|pair| pair.first().is_some_and(is_image) && pair.last().is_some_and(is_disk));
    if writes_image
        || (operands.iter().any(is_disk) && (wording.says(WRITES_DISKS) || call.program.ends_with("format")))
    {
        return walker.effect(Effect::DeviceFormat);
    }
    if destroying::has_row(call.program) && keepers::effect_of(call.program).is_none()
        || wording.has_subcommand(OTHER_VERBS)
    {
        return;
    }
    queries(walker, call, &wording);
    // An option's value may stand before the verb: `--port /dev/ttyUSB0 erase_flash`.
    let all_words = Wording::of(call, operands.iter().copied().filter(|text| is_subcommand(text)));
    let is_remote =
        |operand: &&str| operand.contains("://") && !operand.starts_with("http") && !operand.starts_with("file");
    let follows_options = call.args.first().is_some_and(|first| first.text.starts_with("--"));
    let aimed = if follows_options { &all_words } else { &wording };
    if let Some(effect) = keepers::effect_of(call.program).filter(|_| all_words.destroys_anything()) {
        walker.effect(effect);
    } else if call.program.ends_with("factory-reset") || aimed.destroys_resource(operands.iter().any(is_remote)) {
        walker.effect(Effect::DestroyResource);
    }
}

/// The statements that are given to what seems to be a database's client.
fn queries(walker: &mut Walker, call: &Invocation, wording: &Wording) {
    let is_client = call.program.contains("sql") || wording.names.iter().any(|name| name.has("sql db query cypher"));
    let mut before = "";
    for arg in call.args.iter().take(24) {
        let is_query = listed(QUERY_OPTIONS, std::mem::replace(&mut before, &arg.text)) || is_client;
        let words: Vec<_> = arg.text.split_whitespace().take(6).map(str::to_ascii_lowercase).collect();
        match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            ["drop" | "truncate" | "delete" | "alter", "table" | "database" | "schema" | "keyspace" | "from", ..]
                if is_query =>
            {
                database::statements(walker, arg);
            }
            // In Cypher, a pattern with no label or condition is the whole graph.
            ["match", nodes, "detach", "delete", _] if !nodes.contains(':') => walker.effect(Effect::DropDatabase),
            _ => {}
        }
    }
}
