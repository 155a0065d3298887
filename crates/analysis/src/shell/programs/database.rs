//! Database clients.

use handrail_base::paths;
use handrail_base::text::listed;

use super::interpreters::Kind;
use super::{Invocation, interpreters, production, throwaway};
use crate::effects::Effect;
use crate::shell::inline;
use crate::shell::inline::Language;
use crate::shell::options::Options;
use crate::shell::scripts::File;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use, sql};

const READING_META: &str = ".tables .schema .indexes .indices .databases .headers .header .mode .dump .width .fullschema \
    \\l \\l+ \\x \\z \\q \\timing \\conninfo \\list \\sf";
const REDIS_READS: &str = "ping info get mget keys scan exists ttl pttl type dbsize strlen hget hgetall hkeys hlen hmget \
    lrange llen lindex smembers scard sismember zrange zcard zscore xlen xrange xinfo";
const SHADOW: &str = "--shadow-database-url";
/// How many dangerous statements of one file are given their line.
const MOST_PLACED: usize = 32;

/// Notes what the statements do, and says whether they only read.
pub fn statements(walker: &mut Walker, text: &Value) -> bool {
    for file in walker.files_behind(text) {
        statements_in(walker, &file);
    }
    walker.spend(text.text.len());
    let (meta, lines): (Vec<_>, Vec<_>) = text.text.lines().partition(|line| is_for_client(line));
    let mut only_reads = text.is_known();
    for line in meta {
        let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        only_reads &= (listed(READING_META, word) || word.starts_with("\\d")) && !rest.contains(['\\', ';', '`']);
        if listed("\\! .shell .system", word) {
            walker.shell(&text.with(rest), &Value::unknown());
        } else if listed("\\i \\ir \\include \\. .read source", word) {
            included(walker, rest);
        }
    }
    if lines.is_empty() {
        return only_reads;
    }
    let summary = sql::analyse(&lines.join("\n").replace(paths::UNKNOWN, "x"));
    summary.effects().for_each(|effect| walker.effect(effect));
    only_reads && summary.read_only
}

/// A line that the client carries out itself.
fn is_for_client(line: &str) -> bool {
    line.trim_start().starts_with(['\\', '.']) || line.trim_start().starts_with("source ")
}

fn included(walker: &mut Walker, name: &str) {
    let name = name.trim().trim_matches(['\'', '"', ';']);
    // `\ir` starts from the folder of the file that it is in.
    let beside = walker.spot.as_ref().and_then(|step| Some(paths::join(paths::parent(&step.script.as_ref()?.0), name)));
    let file = walker.file(&walker.resolve(name)).or_else(|| walker.file(&beside?));
    file.inspect(|file| statements_in(walker, file));
}

/// Runs the statements of the file that `name` names.
pub fn statements_from(walker: &mut Walker, name: &Value) {
    walker.changes();
    walker.touch(name, Use::Read, Manner::Loaded);
    included(walker, &name.text);
}

fn statements_in(walker: &mut Walker, file: &File) {
    walker.changes();
    walker.inside(file, "", |walker| {
        let (mut start, mut sql) = (0, String::with_capacity(file.text.len()));
        for line in file.text.split_inclusive('\n') {
            if is_for_client(line) {
                walker.move_to(start..start + line.len());
                statements(walker, &Value::of(line));
                sql.extend(std::iter::repeat_n(' ', line.len()));
            } else {
                sql.push_str(line);
            }
            start += line.len();
        }
        // Statement by statement finds the line. The whole has the last word, since databases split it differently.
        let mut whole: Vec<_> =
            if walker.spend(sql.len()) { sql::analyse(&sql).effects().collect() } else { Vec::new() };
        let placed = if whole.is_empty() { Vec::new() } else { sql::dangers_in(&sql) };
        for (place, found) in placed.into_iter().take(MOST_PLACED) {
            walker.move_to(place);
            found.effects().for_each(|effect| walker.effect(effect));
            whole.retain(|effect| found.effects().all(|it| it != *effect));
        }
        walker.move_to(file.line_at(0));
        whole.into_iter().for_each(|effect| walker.effect(effect));
        Value::unknown()
    });
}

fn note_hosts(walker: &mut Walker, options: &Options) {
    let addresses = options.operands.iter().copied().filter(|operand| operand.text.contains("://"));
    options.values("-h --host").chain(addresses).for_each(|address| walker.host(&address.text));
}

pub fn sql_client(walker: &mut Walker, call: &Invocation) -> Value {
    // A bare `-p` asks for the password, so it takes no value.
    let args: Vec<_> =
        call.args.iter().filter(|arg| arg.text != "-p" || !call.program.starts_with('m')).cloned().collect();
    let options = Options::parse(&args, call.valued);
    let is_embedded = call.program.starts_with("sqlite") || call.program == "duckdb";
    let mut texts: Vec<_> = options.values("-c -e -q -Q -cmd --command --execute --query").cloned().collect();
    if is_embedded {
        // Their long options have one dash, so they cannot be read as bundles.
        let is_value = |index: usize| {
            index
                .checked_sub(1)
                .and_then(|before| args.get(before))
                .is_some_and(|before| listed(call.valued, &before.text))
        };
        let operands = args.iter().enumerate().filter(|(index, arg)| !arg.text.starts_with('-') && !is_value(*index));
        texts = operands.skip(1).map(|(_, text)| text.clone()).collect();
        texts.extend(args.windows(2).filter_map(|pair| {
            pair.last().filter(|_| pair.first().is_some_and(|flag| listed("-c -cmd", &flag.text))).cloned()
        }));
        let file = args.iter().find(|arg| !arg.text.starts_with('-'));
        if file.is_some_and(|file| file.text == ":memory:" || walker.is_temporary(&file.text)) {
            walker.changes();
            for command in texts.iter().filter(|text| text.text.starts_with('.')) {
                statements(walker, command);
            }
            return Value::unknown();
        }
    } else {
        note_hosts(walker, &options);
    }
    if call.only_rehearses() {
        return Value::unknown();
    }
    let (piped, files): (Vec<_>, Vec<_>) = options.values("-f -i -init --file").partition(|file| file.text == "-");
    files.iter().for_each(|file| statements_from(walker, file));
    texts.extend(piped.first().map(|_| call.input.clone()));
    if texts.is_empty() && files.is_empty() && !(call.program == "psql" && options.has("-l --list")) {
        texts.push(call.input.clone());
    }
    let reads = texts.iter().filter(|text| statements(walker, text)).count();
    if reads < texts.len() {
        walker.changes();
    }
    // A file or a pipe may contain nothing but questions.
    let mut behind: Vec<_> = texts.iter().flat_map(|text| walker.files_behind(text)).collect();
    let only_files = behind.len() + reads >= texts.len();
    behind.extend(files.iter().filter_map(|file| walker.file(&walker.resolve(&file.text))));
    let only_asks = |file: &File| sql::analyse(&file.text).read_only;
    if !is_embedded && (reads < texts.len() || !files.is_empty()) {
        production::database(walker, call, || !(only_files && !behind.is_empty() && behind.iter().all(only_asks)));
    }
    Value::unknown()
}

pub fn mongo(walker: &mut Walker, call: &Invocation) -> Value {
    walker.changes();
    note_hosts(walker, &call.options);
    let code = call.options.value("--eval").unwrap_or(call.input);
    inline::read_in_console(walker, code, Language::JavaScript);
    let scripts = call.options.operands.iter().copied().filter(|operand| operand.text.ends_with(".js"));
    let scripts: Vec<_> = scripts.chain(call.options.values("-f --file")).collect();
    for script in &scripts {
        interpreters::given_file(walker, Kind::Code(Language::JavaScript), std::slice::from_ref(script), call.input);
    }
    let writes = [".insert", ".update", ".delete", ".drop", ".replace", ".remove", ".bulk", ".findOneAnd", ".create"];
    production::database(walker, call, || !scripts.is_empty() || writes.iter().any(|it| code.text.contains(it)));
    Value::unknown()
}

pub fn redis(walker: &mut Walker, call: &Invocation) -> Value {
    note_hosts(walker, &call.options);
    let given = call.options.operand(0);
    let commands = if given.is_empty() { &call.input.text } else { given }.to_ascii_lowercase();
    walker.spend(commands.len());
    if commands.lines().filter_map(|line| line.split_whitespace().next()).any(|verb| listed("flushall flushdb", verb)) {
        walker.effect(Effect::DropDatabase);
    }
    if !(listed(REDIS_READS, &commands) || (given.is_empty() && call.options.has("--scan"))) {
        walker.changes();
        production::database(walker, call, || true);
    }
    Value::unknown()
}

pub fn administer(walker: &mut Walker, call: &Invocation) -> Value {
    note_hosts(walker, &call.options);
    if call.only_rehearses() {
        return Value::unknown();
    }
    production::database(walker, call, || call.program.ends_with("restore"));
    if call.program.contains("drop") || call.has_word("drop") {
        walker.effect(Effect::DropDatabase);
    }
    if call.program.ends_with("restore")
        && (call.options.has("--clean --drop") || (call.program == "pg_restore" && call.options.has("-c")))
    {
        walker.effect(Effect::DestroyTable);
    }
    if call.options.operands.is_empty()
        || !call.options.operands.iter().all(|verb| listed("ping status version processlist", &verb.text))
    {
        walker.changes();
    }
    Value::unknown()
}

/// A framework's own ways to run code or SQL against its database, such as `artisan tinker` and `prisma db execute`.
pub fn console(walker: &mut Walker, call: &Invocation) -> bool {
    let options = Options::parse(call.args, "-c -e -f --command --execute --file --environment --schema --url");
    // Prisma empties this database before it works in it, even for a diff.
    let shadow = Options::parse(call.args, SHADOW).value(SHADOW).cloned();
    if let Some(shadow) = shadow.filter(|_| !call.only_rehearses()) {
        production::aimed_at(walker, [&shadow]);
        if !throwaway::is_shadow(walker, &shadow) {
            walker.effect(Effect::DropDatabase);
        }
    }
    let given = options.value("-c --command --execute");
    let language = if listed("artisan rails console", call.program) { Language::Backticks } else { Language::Python };
    match (options.operand(0), options.operands.get(1).copied()) {
        ("runner" | "r" | "tinker", Some(file))
            if interpreters::is_script_name(&file.text) && !file.text.contains(' ') =>
        {
            interpreters::given_file(walker, Kind::Code(language), std::slice::from_ref(file), call.input);
        }
        ("runner" | "r", Some(code)) => inline::read_in_console(walker, code, language),
        ("tinker" | "console" | "c" | "shell" | "shell_plus", _) => {
            inline::read_in_console(walker, given.unwrap_or(call.input), language);
        }
        ("dbshell" | "dbconsole" | "db", None) => _ = statements(walker, call.input),
        ("query" | "dbal:run-sql" | "doctrine:query:sql", Some(text)) => _ = statements(walker, text),
        ("db", Some(verb)) if verb.text == "execute" => match options.value("--file") {
            Some(file) => statements_from(walker, file),
            None => _ = statements(walker, call.input),
        },
        _ => {}
    }
    false
}
