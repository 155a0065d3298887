//! Sentences that say no more than selectors and a condition can, and so need no judge.

use handrail_analysis::Kind;
use handrail_base::glob;
use handrail_engine::map::{Access, Selectors};
use serde_json::json;

use super::reach::{EFFECTS, Reach};
use super::words::{CODE, Words, is_in, starts_with};

/// Those of one line do the same job, so a rule about one is often broken with another.
pub const PROGRAMS: [&str; 7] = [
    "npm npx pnpm pnpx yarn bun bunx",
    "pip pip3 uv uvx poetry pipenv conda python python3",
    "git gh",
    "docker podman docker-compose",
    "terraform tofu pulumi",
    "kubectl helm",
    "cargo make just go mvn gradle dotnet pytest tsc node deno curl wget rm sudo ssh psql aws gcloud az brew apt \
     apt-get chmod sed grep ruff eslint prettier bundle rake composer",
];
const NEVER: &str = "never never_ever do_not don't must_not must_never may_not shall_not";
const RUNNING: &str = "run execute use call invoke";
pub const CHANGING: &str = "edit modify change touch hand-edit manually_edit manually_modify directly_edit \
                            directly_modify write_to overwrite";
pub const READING: &str = "read open";
const PLACING: &str = ", : or and the any anything file files folder directory in inside under";
const BY_HAND: &str = "directly manually by_hand yourself";
const WITHOUT_ASKING: &str = "without_asking without_asking_first without_approval without_permission \
                              without_confirmation without_explicit_approval without_explicit_permission";

pub fn program(code: &str) -> &str {
    code.split(' ').next().unwrap_or_default()
}

pub fn is_command(code: &str) -> bool {
    code.starts_with("./") || PROGRAMS.iter().any(|family| is_in(family, program(code)))
}

/// As a pattern, if the code plainly names a file or a folder.
pub fn path(code: &str) -> Option<String> {
    const ENDINGS: &str =
        "md json toml yaml yml lock ts tsx js jsx mjs py rs go css scss html sql sh xml txt env proto";
    let is_plain = code.chars().all(|letter| letter.is_alphanumeric() || "._-/*{},~".contains(letter));
    let is_file = code.rsplit_once('.').is_some_and(|(_, ending)| is_in(ENDINGS, ending)) || code.starts_with('.');
    let pattern = code.trim_end_matches('/');
    let pattern = if pattern.starts_with('/') { format!(".{pattern}") } else { pattern.to_owned() };
    (is_plain && (is_file || code.contains('/')) && glob::fault(&pattern).is_none()).then_some(pattern)
}

/// For a prohibition of named commands, files or effects, with no condition.
pub fn of(words: &Words) -> Option<Reach> {
    let mut at = 0;
    let mut take = |list: &str| starts_with(words.from(at), list).inspect(|length| at += length).is_some();
    take("important critical warning");
    take(":");
    take("please you agents");
    take(NEVER).then_some(())?;
    take(":");
    let end = words.find(WITHOUT_ASKING).find(|(_, end)| *end == words.all.len()).map_or(words.all.len(), |it| it.0);
    let rest = words.all.get(at..end)?;
    let only_code_after = |verbs: &str, between: &str| {
        let mut list = rest.get(starts_with(rest, verbs)?..)?;
        while let Some(length) = starts_with(list, &format!("{CODE} {between} {BY_HAND}")) {
            list = list.get(length..)?;
        }
        (list.is_empty() && !words.code.is_empty()).then_some(&words.code)
    };
    let paths = |code: &Vec<String>| code.iter().map(|code| path(code)).collect::<Option<Vec<_>>>();
    let exact = |selectors| Some(Reach { selectors, ..Reach::default() });
    if let Some(paths) = only_code_after(CHANGING, PLACING).and_then(paths) {
        // A generator may still write what a person may not.
        let on = if words.has(BY_HAND) { vec![Kind::Edit] } else { Vec::new() };
        return exact(Selectors { on, paths, ..Selectors::default() });
    }
    if let Some(paths) = only_code_after(READING, PLACING).and_then(paths) {
        return exact(Selectors { paths, access: Access::Read, ..Selectors::default() });
    }
    let flags = [("--no-verify", "git.skip-hooks"), ("git push --force", "git.force-push")];
    let named = match only_code_after(RUNNING, ", : or and").map(Vec::as_slice) {
        Some([code]) => flags.iter().find(|(flag, _)| flag == code).map(|(_, effect)| *effect),
        _ => EFFECTS.iter().find(|(_, phrases)| starts_with(rest, phrases) == Some(rest.len())).map(|it| it.0),
    };
    if let Some(effects) = named {
        return exact(Selectors { effects: effects.split(' ').map(str::to_owned).collect(), ..Selectors::default() });
    }
    let lines = only_code_after(RUNNING, ", : or and")?;
    lines.iter().all(|line| is_command(line) || words.has("run execute")).then(|| commands(lines)).flatten()
}

fn commands(lines: &[String]) -> Option<Reach> {
    let mut reach = Reach::default();
    let mut tests = Vec::new();
    for line in lines {
        line.chars().all(|letter| letter.is_ascii_alphanumeric() || " -_.:=/".contains(letter)).then_some(())?;
        let name = program(line).rsplit('/').next().filter(|name| name.starts_with(char::is_alphanumeric))?;
        let args: Vec<_> = line.split_whitespace().skip(1).collect();
        let verb = args.first().filter(|first| !first.starts_with('-'));
        let parts = [format!("c.program == {}", json!(name))].into_iter();
        let parts = parts.chain(args.iter().copied().map(has_argument));
        // Options may stand before the verb, as in `git -C web push`.
        let leads = |verb| format!("(c.args[0] == {} || c.args[0].startsWith(\"-\"))", json!(verb));
        let parts = parts.chain(verb.map(leads));
        tests.push(parts.collect::<Vec<_>>().join(" && "));
        if !reach.selectors.programs.iter().any(|known| known == name) {
            reach.selectors.programs.push(name.to_owned());
        }
    }
    reach.selectors.access = Access::Any;
    let has_args = lines.iter().any(|line| line.contains(' '));
    reach.when = has_args.then(|| format!("commands.exists(c, {})", tests.join(" || ")));
    Some(reach)
}

/// `-rf` is also written `-fr`, `-r -f` and `-rfv`.
fn has_argument(arg: &str) -> String {
    let are_flags =
        |letters: &&str| (1..=3).contains(&letters.len()) && letters.bytes().all(|it| it.is_ascii_alphabetic());
    let has_flag = |letter| format!("c.args.exists(a, a.matches(\"^-[a-zA-Z]{{0,3}}{letter}[a-zA-Z]{{0,3}}$\"))");
    match arg.strip_prefix('-').filter(are_flags) {
        Some(letters) => letters.chars().map(has_flag).collect::<Vec<_>>().join(" && "),
        None => format!("{} in c.args", json!(arg)),
    }
}
