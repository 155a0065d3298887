//! Commands, as people name them.

use handrail_base::text::listed;
use handrail_engine::map::{Access, Response, Selectors};

use super::files::list;
use super::objects::{Hint, Name};
use super::tokens::Token;
use super::words::Words;
use super::{doing, stopping};
use crate::form::RuleForm;

const PROGRAMS: &str = "npm npx pnpm pnpx yarn bun bunx deno pip pip3 pipx uv uvx poetry pipenv pdm conda mamba python python3 \
    git gh jj docker podman docker-compose terraform tofu pulumi cdk kubectl helm cargo rustc rustup mvn gradle gradlew \
    dotnet pytest tox mypy pyright ruff flake8 pylint isort tsc tsx ts-node jest vitest mocha eslint prettier biome curl wget rm \
    sudo ssh scp rsync psql mysql sqlite3 aws gcloud gsutil az brew apt apt-get chmod chown sed awk perl grep egrep rg ripgrep \
    fd ag jq pkill killall rake composer prisma drizzle-kit alembic supabase vercel netlify wrangler firebase flyctl heroku \
    xcodebuild cmake bazel nano vim virtualenv gofmt rustfmt systemctl mv cp dd cd ls rails flutter ansible-playbook turbo nx";
/// These are ordinary words too, so they need backticks, a subcommand or the verb "run".
const ALSO_WORDS: &str = "make go just node find cat head tail echo kill black bundle gem swift next fly trash task";
const SUBCOMMANDS: &str = "add am apply branch build checkout cherry-pick ci clean clone commit compose dlx config create db \
    delete deploy destroy dev down drop exec fetch fmt get init install lint merge migrate pop pr prune publish pull push \
    rebase release remove reset restore revert rm run s3 serve start stash switch sync system tag test uninstall up update \
    upgrade version volume worktree pip audit fix link generate filter-branch clear mod tidy";
/// Programs that run another in the project's own environment.
const RUNNERS: &str =
    "uv poetry pipenv pdm hatch conda npx bunx pnpm yarn bun npm bundle docker docker-compose nix mise python python3";
/// A ban on one of these is about a habit. Scripts use them as they like.
const HABITS: &str = "npm npx yarn pnpm bun pip pip3 python python3 poetry conda grep egrep find sed awk cat head tail echo cd ls \
    curl wget rm make node docker-compose perl";
/// Agents use these in passing, as in `git commit -m "$(cat <<EOF…)"`, so they only get a note.
const IN_PASSING: &str = "cat head tail echo cd ls";
/// Commands that an effect stands for in all their spellings.
#[rustfmt::skip]
const EFFECTS: [(&str, &str); 7] = [
    ("git.force-push", "git push --force|git push -f|push --force|push -f"),
    ("git.force-with-lease", "git push --force-with-lease|--force-with-lease"),
    ("git.skip-hooks", "--no-verify|git commit --no-verify|git commit -n|git push --no-verify"),
    ("git.push", "git push"),
    ("git.commit", "git commit"),
    ("system.elevate", "sudo"),
    ("shell.run-download", "curl sh|curl bash|wget sh"),
];
/// A project uses one of each group, and the first words of "Only use…" say which.
const MANAGERS: [(&str, &str); 2] =
    [("pnpm yarn bun npm", "npm pnpm yarn bun"), ("uv poetry pdm pipenv", "pip uv poetry pipenv pdm")];

pub fn is_program(word: &str) -> bool {
    listed(PROGRAMS, word)
}

pub fn as_code(token: &Token) -> Token {
    if listed(ALSO_WORDS, &token.word) { Token { raw: token.word.clone(), word: String::new() } } else { token.clone() }
}

fn program(line: &str) -> &str {
    line.split(' ').next().unwrap_or_default()
}

/// A program with the words that plainly belong to it, as in "never use git stash here".
pub fn take_unquoted(words: &mut Words) -> Option<String> {
    let first = words
        .0
        .first()
        .filter(|it| is_program(&it.word) || listed(ALSO_WORDS, &it.word) || it.word.starts_with("./"))?;
    let mut line = vec![if first.word.starts_with("./") { first.raw.as_str() } else { &first.word }];
    for token in words.from(1).0 {
        let is_script =
            line.last().is_some_and(|last| *last == "run") && !listed("or and , ; without unless in on", &token.word);
        let is_argument =
            token.word.starts_with('-') || token.word == "." || (token.word.contains(':') && token.word.len() > 1);
        if token.is_code() || !(listed(SUBCOMMANDS, &token.word) || is_argument || is_script) {
            break;
        }
        line.push(&token.raw);
    }
    *words = words.from(line.len());
    Some(line.join(" "))
}

/// As a `programs` pattern. `is_run` says that the sentence calls it something to run.
pub fn line(name: &Name, is_run: bool) -> Option<String> {
    let is_gap = |word: &&str| word.starts_with(['<', '[', '"', '\'']) || listed("... … *", word);
    let is_piped = name.text.contains('|') && listed("curl wget", program(&name.text));
    let words = name
        .text
        .trim_start_matches("$ ")
        .split_whitespace()
        .filter(|word| !is_piped || word.chars().all(char::is_alphabetic));
    let words: Vec<_> = words.collect();
    let given = words.iter().position(is_gap).unwrap_or(words.len());
    // Only the end may be left open: with less of the middle, the pattern would be wider than what was written.
    let ends_open = words.iter().skip(given).all(|word| is_gap(word) || word.ends_with(['>', ']', '"']));
    let line = words.get(..given)?.join(" ").replace("ripgrep", "rg");
    let first = program(&line);
    let is_plain = line.chars().all(|letter| letter.is_ascii_alphanumeric() || " -_.:=/@*+~".contains(letter));
    let is_marked = name.is_code || name.hint == Hint::Command || line.contains(' ');
    let is_known = is_program(first)
        || (is_marked && listed(ALSO_WORDS, first))
        || first.starts_with("./")
        || first.ends_with(".sh");
    let is_said_to_be =
        (is_run || name.hint == Hint::Command) && name.is_code && first.starts_with(char::is_alphabetic);
    let is_command = (is_known || is_said_to_be) && !first.contains(['=', '*']) && !first.ends_with('/');
    let fits_hint = matches!(name.hint, Hint::None | Hint::Command) || (name.hint == Hint::Text && is_known);
    (is_plain && ends_open && is_command && fits_hint).then_some(line)
}

/// As in "never reset --hard".
pub fn is_of_git(words: Words) -> bool {
    words.opens_with("reset push commit rebase clean checkout")
        && words.0.get(1).is_some_and(|next| is_flag(&next.word))
}

pub fn is_flag(text: &str) -> bool {
    text.len() > 1
        && text.starts_with('-')
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-=".contains(letter))
}

/// The program and its subcommands.
pub fn base(line: &str) -> String {
    line.split(' ').take_while(|word| !word.starts_with(['-', '.'])).collect::<Vec<_>>().join(" ")
}

/// For a command line, or for a long option in any command.
pub fn banned(line: &str, is_by_hand: bool) -> Option<RuleForm> {
    if let Some((effect, _)) = EFFECTS.iter().find(|(_, lines)| lines.split('|').any(|known| known == line)) {
        return Some(doing(effect));
    }
    if is_flag(line) {
        let program = if listed("--amend --no-gpg-sign --hard", line) { "git" } else { "*" };
        return line.starts_with("--").then(|| running(&[&format!("{program} {line}")]));
    }
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    let mut programs = vec![line.to_owned()];
    // A package's script can be started with `run` or without.
    let script = rest.strip_prefix("run ").unwrap_or(rest);
    let is_script = (listed("pnpm yarn", first) && !script.is_empty() && !listed(SUBCOMMANDS, program(script)))
        || (listed("pnpm yarn", first) && listed("dev build lint deploy serve release", script))
        || (listed("npm pnpm yarn", first) && listed("test start", script));
    if is_script && !script.starts_with('-') {
        programs = vec![format!("{first} {script}"), format!("{first} run {script}")];
    }
    // `npx prisma db push` is also started by pnpm, or by its own name.
    if listed("npx bunx", first) && rest.contains(' ') && !rest.starts_with('-') {
        programs = vec![rest.to_owned()];
    }
    programs.extend(listed("publish", rest).then(|| format!("!{line} --dry-run")));
    let is_whole_program = rest.is_empty();
    let direct = is_by_hand || (is_whole_program && listed(HABITS, first));
    if is_by_hand && !listed("npm npx pnpm yarn bun git docker", first) {
        programs.push("!{uv,poetry,pipenv,pdm,bundle,npx,pnpm,yarn,bun,docker}".to_owned());
    }
    let access = if is_whole_program && first != "git" || listed(HABITS, first) && rest.starts_with('-') {
        Access::Any
    } else {
        Access::Write
    };
    let form = stopping(Selectors { programs, access, direct, ..Selectors::default() });
    Some(if listed(IN_PASSING, line) { RuleForm { response: Response::Nudge, ..form } } else { form })
}

pub fn running(programs: &[&str]) -> RuleForm {
    stopping(Selectors { programs: programs.iter().map(|it| (*it).to_owned()).collect(), ..Selectors::default() })
}

/// For "Only use pnpm": the package managers that it replaces.
pub fn rivals(chosen: &str) -> Option<RuleForm> {
    let (_, group) = MANAGERS.iter().find(|(choices, _)| listed(choices, chosen))?;
    let programs = list(group).into_iter().filter(|other| other != chosen).collect();
    Some(stopping(Selectors { programs, access: Access::Any, direct: true, ..Selectors::default() }))
}

/// Makes sure that what the sentence says to use instead is not itself caught.
pub fn spare(form: &mut RuleForm, preferred: &str) {
    if preferred.contains("--force-with-lease") {
        form.effects.retain(|effect| effect != "git.force-with-lease");
    }
    let banned: Vec<_> = form.programs.iter().filter(|it| !it.starts_with('!')).cloned().collect();
    let is_wider = |line: &String| line.starts_with(&format!("{preferred} "));
    if banned.is_empty() || preferred.starts_with('-') || banned.iter().any(is_wider) || banned == [preferred] {
        return;
    }
    let (own, rest) = preferred.split_once(' ').unwrap_or((preferred, ""));
    let unversioned = |name: &str| name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.').to_owned();
    let is_same_program = banned.iter().any(|line| unversioned(program(line)) == unversioned(own));
    let runs_it = banned.iter().any(|line| rest.split(' ').any(|word| word == program(line)))
        || (listed("uv poetry pipenv pdm", own)
            && banned.iter().any(|line| listed("python python3 pip pytest", program(line))));
    // What the preferred command does inside, as `make test` runs pytest, is its own affair.
    form.direct |= !is_same_program;
    if is_same_program {
        // `pnpm run test` is one of the spellings of `pnpm test`, unless it is the very one to use.
        form.programs.retain(|line| line != preferred);
        let is_narrower = |line: &String| !line.contains(' ') || preferred.starts_with(&format!("{line} "));
        form.programs.extend(banned.iter().any(is_narrower).then(|| format!("!{preferred}")));
    } else if runs_it && listed(RUNNERS, own) {
        form.programs.push(format!("!{own}"));
    }
}
