//! Text that must not be added to files, or to commit messages.

use handrail_base::text::listed;
use handrail_engine::map::{Response, Selectors};

use super::files::{TESTS, list};
use super::objects::{Hint, Name, Noun, Object, Thing, are, only};
use super::{files, stopping};
use crate::form::RuleForm;

const SCRIPTS: &str = "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro}";
const TYPESCRIPT: &str = "*.{ts,tsx,mts,cts,vue,svelte}";
const RUST: &str = "*.rs";
/// A document may speak of what code must not have.
const NO_DOCUMENTS: &str = "!*.{md,mdx,txt,rst}";

/// What people write, how it is spelt in code, and the files that it means something in.
#[rustfmt::skip]
const KNOWN: &[(&str, &str, &str)] = &[
    ("any", ": any|as any|<any>|any[]|, any>", TYPESCRIPT),
    ("as any", "as any", TYPESCRIPT),
    ("var", "var ", SCRIPTS),
    ("enum", "enum ", TYPESCRIPT),
    ("console.log", "console.log", SCRIPTS),
    ("console.*", "console.log|console.error|console.warn|console.info|console.debug", SCRIPTS),
    ("debugger", "debugger", SCRIPTS),
    ("alert", "alert(", SCRIPTS),
    ("require", "require(", SCRIPTS),
    (".only", ".only(", SCRIPTS),
    (".skip", ".skip(", SCRIPTS),
    ("eslint-disable", "eslint-disable", SCRIPTS),
    ("ts-ignore", "@ts-ignore", SCRIPTS),
    ("@ts-ignore", "@ts-ignore", SCRIPTS),
    ("!important", "!important", ""),
    ("eval", "eval(", ""),
    ("print", "print(", ""),
    ("println", "println", ""),
    ("panic", "panic(|panic!", ""),
    ("noqa", "noqa", "*.py"),
    ("unwrap", ".unwrap()", RUST),
    (".unwrap", ".unwrap()", RUST),
    ("unsafe", "unsafe {|unsafe fn|unsafe impl", RUST),
    ("goto", "goto ", ""),
];

/// Libraries that people rule out, which are known by their imports.
const PACKAGES: &str = "axios lodash moment jquery underscore styled-components redux enzyme dotenv express node-fetch";
const MODULES: &str = "requests unittest pandas pickle urllib argparse";

pub fn is_a_library(name: &str) -> bool {
    listed(PACKAGES, name)
}

fn without_call(text: &str) -> &str {
    ["()", "(...)", "(…)"].iter().find_map(|call| text.strip_suffix(call)).unwrap_or(text)
}

/// Whether a word with no backticks is surely code.
pub fn is_known(word: &str) -> bool {
    let is_dotted = word.split('.').count() > 1 && word.split('.').all(|part| part.len() > 2);
    let has_inner_capital = word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase);
    (KNOWN.iter().any(|(name, ..)| *name == word) && !listed("any require print alert panic", word))
        || listed(PACKAGES, &word.to_lowercase())
        || word.ends_with("()")
        || (word.starts_with('@') && word.contains('-'))
        || (word.ends_with('!') && word.len() > 3)
        || (is_dotted && word.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '.'))
        || (has_inner_capital && word.len() > 6)
}

/// Its spellings in code, and the files that it means something in.
fn in_code(name: &Name, has_place: bool) -> Option<(Vec<String>, &'static str)> {
    let bare = without_call(&name.text);
    if let Some((_, spellings, files)) = KNOWN.iter().find(|(known, ..)| *known == bare) {
        return Some((spellings.split('|').map(str::to_owned).collect(), files));
    }
    let library = bare.to_lowercase();
    if listed(PACKAGES, library.trim_end_matches(".js")) {
        let library = library.trim_end_matches(".js");
        let imports = ["from '{}'", "from \"{}\"", "require('{}')", "require(\"{}\")"];
        return Some((imports.map(|import| import.replace("{}", library)).into(), SCRIPTS));
    }
    if listed(MODULES, bare) {
        return Some((vec![format!("import {bare}"), format!("from {bare} import")], "*.py"));
    }
    let is_a_word = name.text.chars().skip(1).all(|letter| letter.is_lowercase() || letter == '-')
        && name.text.starts_with(char::is_alphabetic);
    // A plain word is as likely a library or an idea, and turns up in comments.
    let is_distinct = !is_a_word || (name.is_code && has_place && name.text.len() > 5);
    let has_a_gap = ["...", "…", "xxx", "foo"].iter().any(|gap| bare.contains(gap)) || bare.ends_with(".*");
    let is_text = matches!(name.hint, Hint::None | Hint::Text) && (name.is_code || is_known(&name.text));
    let is_something_else = bare.starts_with('-') || (files::patterns(name).is_some() && bare == name.text);
    let is_short = bare.chars().filter(|letter| letter.is_alphanumeric()).count() < 3 || bare.split(' ').count() > 4;
    let spelling = if bare == name.text { bare.to_owned() } else { format!("{bare}(") };
    (is_text && is_distinct && !has_a_gap && !is_something_else && !is_short).then(|| (vec![spelling], ""))
}

fn spellings(text: &str) -> Vec<String> {
    text.split('|').map(str::to_owned).collect()
}

/// For "No X in Y", and for whatever verb puts X there.
pub fn banned(object: &Object) -> Option<Vec<RuleForm>> {
    let Object { things, places, means, .. } = object;
    let of_messages = [Noun::Messages, Noun::Commits, Noun::PullRequests];
    let is_a_trailer = |thing: &Thing| {
        let text = match thing {
            Thing::Name(name) => &name.text,
            Thing::Noun(Noun::Text(text)) => *text,
            Thing::Noun(_) => "",
        };
        ["co-authored", "signed-off", "generated with"].iter().any(|start| text.to_lowercase().contains(start))
    };
    (!things.is_empty() && only(means, &[Noun::Commits, Noun::Messages])).then_some(())?;
    let places = &[places.as_slice(), means].concat();
    if places.is_empty() && things.iter().all(is_a_trailer) {
        return in_messages(things, &[Thing::Noun(Noun::Messages)]);
    }
    let (messages, others): (Vec<_>, Vec<_>) =
        places.iter().cloned().partition(|place| only(std::slice::from_ref(place), &of_messages));
    // "No `console.log` in commits" is about what is committed.
    let is_of_code = |thing: &Thing| thing.name().is_some_and(|name| is_known(without_call(&name.text)));
    if only(&messages, &[Noun::Commits]) && !messages.is_empty() && things.iter().any(is_of_code) {
        return None;
    }
    let mut forms = if messages.is_empty() { Vec::new() } else { in_messages(things, &messages)? };
    if (messages.is_empty() || !others.is_empty()) && !things.iter().all(is_a_trailer) {
        forms.extend(in_files(object, &others)?);
    }
    (!forms.is_empty()).then_some(forms)
}

fn in_messages(things: &[Thing], places: &[Thing]) -> Option<Vec<RuleForm>> {
    let of_one = |thing: &Thing| match thing {
        Thing::Noun(Noun::Text(text)) => Some(spellings(text)),
        Thing::Name(Name { text, is_code: true, .. }) => {
            let text = text.trim_end_matches(['.', '…', ' ', ':']).trim_start_matches(['🤖', ' ']);
            // Claude Code's own line has a link after these words, and its trailer a model's name after "Claude".
            let text = text.split(" <").next()?;
            if ["Generated with Claude", "Generated with [Claude"].iter().any(|line| text.starts_with(line)) {
                return Some(spellings("Generated with Claude|Generated with [Claude"));
            }
            (text.len() > 2).then(|| vec![text.to_owned()])
        }
        _ => None,
    };
    let messages = things.iter().map(of_one).collect::<Option<Vec<_>>>()?.concat();
    let in_place = |place: &Thing| {
        let is_pull_request = *place == Thing::Noun(Noun::PullRequests);
        let programs = is_pull_request.then(|| "gh pr {create,edit}".to_owned()).into_iter().collect();
        stopping(Selectors { programs, messages: messages.clone(), ..Selectors::default() })
    };
    Some(places.iter().map(in_place).collect())
}

fn in_files(object: &Object, places: &[Thing]) -> Option<Vec<RuleForm>> {
    let is_shipped = are(places, &[Noun::ShippedCode, Noun::Production]);
    let is_anywhere = is_shipped || only(places, &[Noun::Code, Noun::Files, Noun::Anything]);
    // "In code or documentation" is any file.
    let has_both = !is_anywhere && places.contains(&Thing::Noun(Noun::Code));
    let is_document = |place: &Thing| matches!(place, Thing::Noun(Noun::Kind(kind)) if kind.contains("md"));
    (!has_both || places.iter().all(|place| *place == Thing::Noun(Noun::Code) || is_document(place))).then_some(())?;
    let named = if is_anywhere || has_both { Vec::new() } else { files::of_all(places)? };
    let mut spared = files::spared(object)?;
    spared.extend(list(TESTS).iter().filter(|_| is_shipped).map(|tests| format!("!{tests}")));
    let of_one = |thing: &Thing| {
        let (adds, language) = match thing {
            Thing::Name(name) => in_code(name, !named.is_empty())?,
            Thing::Noun(Noun::Text("console.log")) => (spellings("console.log"), SCRIPTS),
            // With no place, this is as likely about what the agent says.
            Thing::Noun(Noun::Text("{emoji}" | "—")) if places.is_empty() => return None,
            Thing::Noun(Noun::Text("Claude" | "Anthropic")) => return None,
            Thing::Noun(Noun::Text(text)) => (spellings(text), ""),
            Thing::Noun(_) => return None,
        };
        let mut paths = if named.is_empty() { list(language) } else { named.clone() };
        let names_files =
            named.iter().any(|path| path.contains('.') || path.contains("doc") || path.starts_with("README"));
        let is_for_all_files =
            has_both || names_files || are(places, &[Noun::Files]) || (named.is_empty() && !language.is_empty());
        paths.extend((!is_for_all_files).then(|| NO_DOCUMENTS.to_owned()));
        paths.extend(spared.iter().cloned());
        // Rust keeps tests in the file that they test, and there the text is allowed.
        let may_be_in_a_test =
            !spared.is_empty() && (language == RUST || adds.iter().any(|text| text.contains("expect(")));
        let form = stopping(Selectors { paths, adds, ..Selectors::default() });
        Some(if may_be_in_a_test { RuleForm { response: Response::Nudge, ..form } } else { form })
    };
    object.things.iter().map(of_one).collect()
}
