//! Programs that show, search and reshape text.

use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;

use super::{Invocation, searches};
use crate::shell::value::{Origin, Value};
use crate::shell::walk::Walker;
use crate::{Manner, Use, search};

/// The text of the files, or of the input if there are none.
pub fn gather(walker: &mut Walker, call: &Invocation, files: &[&Value]) -> Value {
    if files.is_empty() {
        return piped(walker, call);
    }
    let texts: Vec<_> =
        files.iter().map(|file| if file.text == "-" { piped(walker, call) } else { walker.read(file) }).collect();
    Value::joined(&texts, "\n")
}

fn piped(walker: &mut Walker, call: &Invocation) -> Value {
    if walker.spend(call.input.text.len()) { call.input.clone() } else { Value::unknown() }
}

/// Unknown text that comes from the same place as `source`.
pub fn reshaped(source: &Value) -> Value {
    let mut output = Value::unknown();
    (output.marks.origin, output.marks.files) = (source.marks.origin, source.marks.files);
    output
}

/// Some of the lines: what stood for everything in a folder no longer does.
fn narrowed(lines: Value) -> Value {
    if lines.marks.glob { lines.with(lines.text.replace('*', UNKNOWN)) } else { lines }
}

pub fn transform(walker: &mut Walker, call: &Invocation) -> Value {
    reshaped(&gather(walker, call, &call.options.operands))
}

pub fn concatenate(walker: &mut Walker, call: &Invocation) -> Value {
    // `less '+!cmd'` runs a command as it starts.
    let runs = |arg: &Value| arg.text.starts_with('+') && arg.text.contains(['!', '|']);
    if (call.program == "less" && call.args.iter().any(runs))
        || (call.program.starts_with("bat") && call.options.operand(0) == "cache")
    {
        walker.changes();
    }
    match call.program {
        "tr" if call.options.operand(0).contains("a-") && call.options.operand(1).contains("n-z") => {
            Value::from_origin(Origin::Decoding)
        }
        "tr" => piped(walker, call),
        _ => gather(walker, call, &call.options.operands),
    }
}

pub fn select(walker: &mut Walker, call: &Invocation) -> Value {
    let mut output = narrowed(gather(walker, call, &call.options.operands));
    // A few letters of a key are how people check one without showing it.
    output.marks.named_secret &=
        call.options.value("-c --bytes").is_none_or(|count| count.text.parse::<u32>().map_or(true, |it| it > 16));
    output
}

pub fn search(walker: &mut Walker, call: &Invocation) -> Value {
    let (options, is_grep) = (&call.options, call.program.ends_with("grep"));
    if !is_grep && call.is_in_doubt() {
        walker.changes();
    }
    let has_pattern = options.has("-e -f --regexp --file --files --type-list");
    let files = options.operands.get(usize::from(!has_pattern)..).unwrap_or_default();
    let lists = options.has("-l --files --files-with-matches --files-without-match") || (is_grep && options.has("-L"));
    let names_only = options.has("-o --only-matching") && is_name_pattern(options.operand(0));
    let is_quiet = lists || names_only || options.has("-q -c --quiet --silent --count");
    walker.masked_input = is_quiet;
    let manner = if is_quiet { Manner::Listed } else { Manner::Searched };
    let recursive = !is_grep || options.has("-r -R --recursive --dereference-recursive");
    files.iter().for_each(|file| walker.touch_tree(file, Use::Read, manner, recursive));
    if recursive && !is_quiet {
        searches::through_folders(walker, call.program, options, files, call.input);
    }
    options.values("-f --file").for_each(|file| walker.touch(file, Use::Read, Manner::Loaded));
    for filter in options.values("--include -g --glob --iglob") {
        read_filtered(walker, files, &filter.text, manner);
    }
    // `--type-add 'name:*.env'` defines a filter for `-t name`.
    for (_, filter) in options.values("--type-add").filter_map(|definition| definition.text.split_once(':')) {
        read_filtered(walker, files, filter, manner);
    }
    // ag's filter is a regex, which is read as the pattern that it is nearest to.
    for regex in options.values("-G --file-search-regex") {
        let pattern = regex.text.replace(".*", "*").replace(['\\', '^', '$'], "").replace('(', "{").replace(')', "}");
        read_filtered(walker, files, &pattern.replace('|', ","), manner);
    }
    match files {
        _ if lists => Value::some_name(),
        [] => {
            let mut lines = narrowed(piped(walker, call));
            lines.marks.named_secret |=
                lines.marks.origin == Some(Origin::Environment) && searches::looks_for_secrets(options);
            lines.marks.named_secret &= !is_quiet;
            lines
        }
        [file, ..] => reshaped(&walker.contents(file)),
    }
}

/// A search that is limited to certain files below `folders` is aimed at them.
pub fn read_filtered(walker: &mut Walker, folders: &[&Value], filter: &str, manner: Manner) {
    let Some(pattern) = search::pattern_in(None, filter).filter(|_| manner != Manner::Listed) else { return };
    let Some(files) = search::files(&pattern) else { return walker.give_up(search::TOO_MANY) };
    let here = Value::of(".");
    for folder in folders.iter().copied().chain(folders.is_empty().then_some(&here)) {
        for file in &files {
            if !walker.spend(folder.text.len() + file.len()) {
                return;
            }
            walker.touch(&Value::of(format!("{}/{file}", folder.text)), Use::Read, manner);
        }
    }
}

/// A pattern that stops at the `=` of a setting shows its name and not its value.
fn is_name_pattern(pattern: &str) -> bool {
    pattern.starts_with("^[")
        && !pattern.contains('.')
        && pattern.trim_end_matches('=').ends_with(['*', '+'])
        && (pattern.starts_with("^[^=") || pattern.starts_with("^[A-Z"))
        && pattern.matches('[').count() <= 2
        && !pattern.trim_end_matches('=').contains("*=")
        && !pattern.trim_end_matches('=').contains("+=")
}

pub fn sort(walker: &mut Walker, call: &Invocation) -> Value {
    let mut files = call.options.operands.as_slice();
    let mut output = call.options.value("-o --o|utput");
    if let ("uniq", [_, second]) = (call.program, files) {
        (output, files) = (Some(*second), files.get(..1).unwrap_or_default());
    }
    if call.is_in_doubt() {
        walker.changes();
    }
    output.inspect(|file| walker.touch(file, Use::Write, Manner::Replaced));
    gather(walker, call, files)
}

/// Shows the names in a file of settings, and not their values.
pub fn masked(walker: &mut Walker, call: &Invocation, files: &[&Value]) -> Value {
    files.iter().for_each(|file| walker.touch(file, Use::Read, Manner::Masked));
    walker.masked_input = true;
    call.derived()
}

pub fn cut(walker: &mut Walker, call: &Invocation) -> Value {
    let is = |list, wanted: &str| call.options.value(list).is_some_and(|value| value.text == wanted);
    if is("-d --delimiter", "=") && is("-f --fields", "1") && !call.options.has("--complement") {
        return masked(walker, call, &call.options.operands);
    }
    transform(walker, call)
}

pub fn compare(walker: &mut Walker, call: &Invocation) -> Value {
    let manner = if call.options.has("-q --brief") { Manner::Listed } else { Manner::Searched };
    let recursive = call.options.has("-r --recursive");
    call.options.operands.iter().for_each(|file| walker.touch_tree(file, Use::Read, manner, recursive));
    Value::unknown()
}

pub fn decode(walker: &mut Walker, call: &Invocation) -> Value {
    let (files, outputs) = call.options.operands.split_at(call.options.operands.len().min(1));
    let source = match call.options.value("--input") {
        Some(file) => walker.read(file),
        None => gather(walker, call, files),
    };
    for output in outputs.iter().copied().chain(call.options.value("-o").filter(|_| call.program == "uudecode")) {
        walker.touch(output, Use::Write, Manner::Replaced);
    }
    if call.program == "uudecode" {
        walker.changes();
    }
    let decodes = listed("rev uudecode", call.program) || call.options.has("-d -D -r --d|ecode");
    let mut output = if decodes { Value::from_origin(Origin::Decoding) } else { reshaped(&source) };
    output.marks.named_secret = source.marks.named_secret;
    output
}

pub fn query(walker: &mut Walker, call: &Invocation) -> Value {
    let options = &call.options;
    // These take a name and a value, which are not files.
    let pairs = call.args.iter().filter(|arg| listed("--arg --argjson", &arg.text)).count();
    let verbs = usize::from(call.program == "yq" && listed("e eval ea eval-all", options.operand(0)));
    let files =
        options.operands.get(2 * pairs + verbs + usize::from(!options.has("-f --from-file"))..).unwrap_or_default();
    if (call.program == "yq" && options.has("-i -s --inplace --in-place --split-exp"))
        || (call.program == "jaq" && options.has("-i --in-place"))
    {
        walker.changes();
        files.iter().for_each(|file| walker.touch(file, Use::Write, Manner::Plain));
        return Value::default();
    }
    if options.operands.iter().any(|filter| listed("keys length keys_unsorted", &filter.text)) {
        files.iter().for_each(|file| walker.touch(file, Use::Read, Manner::Listed));
        return call.derived();
    }
    reshaped(&gather(walker, call, files))
}

/// Converters that only read when their output is `-`.
pub fn convert(walker: &mut Walker, call: &Invocation) -> Value {
    call.options.operands.first().inspect(|file| walker.touch(file, Use::Read, Manner::Plain));
    if call.args.last().is_none_or(|output| output.text != "-") {
        walker.changes();
    }
    Value::unknown()
}

pub fn tree(walker: &mut Walker, call: &Invocation) -> Value {
    call.options.value("-o").inspect(|file| walker.touch(file, Use::Write, Manner::Replaced));
    call.options.operands.iter().for_each(|folder| walker.touch(folder, Use::Read, Manner::Listed));
    Value::unknown()
}

pub fn openssl(walker: &mut Walker, call: &Invocation) -> Value {
    let verb = call.options.operand(0);
    let shows_key = listed("rsa ec pkey pkcs8 pkcs12 enc base64", verb)
        && !call.has_word("-pubout -pubin -out")
        && (call.has_word("-text") || !call.has_word("-noout"));
    let manner = if shows_key { Manner::Plain } else { Manner::Loaded };
    call.options.values("-in").for_each(|file| walker.touch(file, Use::Read, manner));
    call.options.values("-out -keyout").for_each(|file| walker.touch(file, Use::Write, Manner::Replaced));
    call.options.value("-connect").inspect(|address| walker.host(&address.text));
    if !listed("version x509 verify rand dgst sha256 md5 base64", verb) || call.has_word("-CAcreateserial") {
        walker.changes();
    }
    if call.has_word("-d") { Value::from_origin(Origin::Decoding) } else { call.derived() }
}
