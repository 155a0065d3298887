//! A search through whole folders, which prints from whatever secret file it finds a match in.

use handrail_base::text::listed;

use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::words::Words;
use crate::{Manner, Search, Use};

/// The endings that a secret file may have. A search that is limited to other files need not be tried.
const SECRET_ENDINGS: &str = "env local json yml yaml toml pem key xml properties vars tfstate backup conf ini";
const SECRET_TYPES: &str = "all config json yaml toml xml sh tf";
const REGEX_SIGNS: &str = "\\.+*?()|[]{}^$";

fn patterns<'o>(options: &'o Options) -> Vec<&'o Value> {
    let given: Vec<_> = options.values("-e --regexp").collect();
    if given.is_empty() { options.operands.iter().copied().take(1).collect() } else { given }
}

/// As `env | grep -i token` does.
pub fn looks_for_secrets(options: &Options) -> bool {
    let is_about_secrets = |pattern: &&Value| Words::of(&pattern.text).has("key token secret password pass apikey");
    !options.has("-v --invert-match") && patterns(options).iter().any(is_about_secrets)
}

/// `program` is `git` for `git grep`.
pub fn through_folders(walker: &mut Walker, program: &str, options: &Options, folders: &[&Value], input: &Value) {
    let is_grep = program.ends_with("grep");
    let (excluded, included): (Vec<_>, Vec<_>) = options
        .values("--include -g --glob --iglob")
        .map(|filter| filter.text.as_str())
        .partition(|it| it.starts_with('!'));
    let may_be_secret = |filter: &&str| {
        let ending = filter.rsplit_once('.').map_or("*", |(_, ending)| ending);
        ending.contains(['*', '?', '[']) || ending.split([',', '{', '}']).any(|it| listed(SECRET_ENDINGS, it))
    };
    let mut types = options.values("-t --type").filter(|_| program == "rg").peekable();
    let is_piped = folders.is_empty() && program == "rg" && *input != Value::unknown();
    if is_piped
        || walker.capturing
        || (!included.is_empty() && !included.iter().any(may_be_secret))
        || (types.peek().is_some() && !types.any(|kind| listed(SECRET_TYPES, &kind.text)))
    {
        return;
    }
    let unrestricted = options.names().filter(|name| listed("-u --unrestricted", name)).count();
    let is_choosy = listed("rg ag", program);
    let excluded = excluded.into_iter().map(|filter| filter.trim_start_matches('!'));
    let excluded = excluded.chain(options.values("--exclude --exclude-dir").map(|filter| filter.text.as_str()));
    let search = Search {
        folder: String::new(),
        lines: expression(program, options),
        has_context: options.has("-A -B -C --context --after-context --before-context --passthru"),
        skips_hidden: is_choosy && unrestricted < 2 - usize::from(program == "ag") && !options.has("--hidden -."),
        skips_ignored: !is_grep
            && program != "ack"
            && unrestricted == 0
            && !options.has("--no-ignore --no-ignore-vcs --no-index"),
        included: included.into_iter().map(str::to_owned).collect(),
        excluded: excluded.map(str::to_owned).collect(),
    };
    let here = Value::of(".");
    for folder in folders.iter().copied().chain(folders.is_empty().then_some(&here)).filter(|it| it.is_known()) {
        let (folder, is_contents) = match folder.text.strip_suffix('*').filter(|_| folder.marks.glob) {
            Some(above) if above.is_empty() || above.ends_with('/') => (walker.resolve(&format!("{above}.")), true),
            _ if folder.marks.glob => continue,
            _ => (walker.resolve(&folder.text), false),
        };
        let hidden_at_top = format!("{folder}/.");
        for file in walker.secrets_found_by(Search { folder, ..search.clone() }) {
            if !(is_contents && file.starts_with(&hidden_at_top)) {
                walker.touch(&Value::of(file), Use::Read, Manner::Searched);
            }
        }
    }
}

/// The search's patterns as one regular expression.
fn expression(program: &str, options: &Options) -> Option<String> {
    let patterns = patterns(options);
    if options.has("-v --invert-match -f --file") || !patterns.iter().all(|pattern| pattern.is_known()) {
        return None;
    }
    let is_fixed =
        program == "fgrep" || options.has("-F --fixed-strings --literal") || (program == "ag" && options.has("-Q"));
    let is_basic = !listed("rg ag ack egrep", program) && !options.has("-E -P --extended-regexp --perl-regexp");
    let spelled = |pattern: &&Value| match &pattern.text {
        text if is_fixed => {
            text.chars().flat_map(|it| REGEX_SIGNS.contains(it).then_some('\\').into_iter().chain([it])).collect()
        }
        text if is_basic => extended(text),
        text => text.clone(),
    };
    let any = patterns.iter().map(spelled).collect::<Vec<String>>().join("|").replace('\n', "|");
    let ignores_case = program == "ag" || options.has("-i -S --ignore-case --smart-case");
    let edge = if options.has("-w --word-regexp") { r"\b" } else { "" };
    Some(format!("(?{}-u){edge}(?:{any}){edge}", if ignores_case { "i" } else { "" }))
}

/// In grep's basic expressions, these signs have their meaning only after a backslash.
fn extended(basic: &str) -> String {
    let (mut letters, mut spelled) = (basic.chars(), String::new());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => match letters.next() {
                Some(sign) if "+?|(){}".contains(sign) => spelled.push(sign),
                other => spelled.extend(std::iter::once('\\').chain(other)),
            },
            _ if "+?|(){}".contains(letter) => spelled.extend(['\\', letter]),
            _ => spelled.push(letter),
        }
    }
    spelled
}
