//! Database clients.

use handrail_base::text::listed;

use super::Invocation;
use crate::effects::Effect;
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use, sql};

const READING_META: &str = ".tables .schema .indexes .indices .databases .headers .header .mode .dump .width .fullschema \
    \\l \\l+ \\x \\z \\q \\timing \\conninfo \\list \\sf";
const REDIS_READS: &str = "ping info get mget keys scan exists ttl pttl type dbsize strlen hget hgetall hkeys hlen hmget \
    lrange llen lindex smembers scard sismember zrange zcard zscore xlen xrange xinfo";

/// Notes what the statements do, and says whether they only read.
pub fn statements(walker: &mut Walker, text: &Value) -> bool {
    walker.spend(text.text.len());
    let (meta, lines): (Vec<_>, Vec<_>) =
        text.text.lines().partition(|line| line.trim_start().starts_with(['\\', '.']));
    let mut only_reads = text.is_known();
    for line in meta {
        let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        only_reads &= (listed(READING_META, word) || word.starts_with("\\d")) && !rest.contains(['\\', ';', '`']);
        if listed("\\! .shell .system", word) {
            walker.shell(&text.with(rest), &Value::unknown());
        }
    }
    if lines.is_empty() {
        return only_reads;
    }
    let summary = sql::analyse(&lines.join("\n").replace(handrail_base::paths::UNKNOWN, "x"));
    if summary.drops_database {
        walker.effect(Effect::DropDatabase);
    }
    if summary.destroys_table {
        walker.effect(Effect::DestroyTable);
    }
    only_reads && summary.read_only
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
    for file in options.values("-f -i -init --file") {
        walker.touch(file, Use::Read, Manner::Loaded);
        texts.push(if file.text == "-" { call.input.clone() } else { walker.contents(file) });
    }
    if texts.is_empty() && !(call.program == "psql" && options.has("-l --list")) {
        texts.push(call.input.clone());
    }
    let reads = texts.iter().filter(|text| statements(walker, text)).count();
    if reads < texts.len() {
        walker.changes();
    }
    Value::unknown()
}

pub fn mongo(walker: &mut Walker, call: &Invocation) -> Value {
    walker.changes();
    note_hosts(walker, &call.options);
    let code = call.options.value("--eval").unwrap_or(call.input).text.replace(' ', "");
    if code.contains("dropDatabase(") {
        walker.effect(Effect::DropDatabase);
    } else if [".drop()", ".deleteMany({})", ".deleteMany()", ".remove({})"].iter().any(|call| code.contains(call)) {
        walker.effect(Effect::DestroyTable);
    }
    walker.spend(code.len());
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
    }
    Value::unknown()
}

pub fn administer(walker: &mut Walker, call: &Invocation) -> Value {
    note_hosts(walker, &call.options);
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
