//! Lifts a shell command out of whatever contains it, and asks the engine what it would do.

use std::ops::Range;

use handrail_analysis::effects::Effect;
use handrail_analysis::{Action, Facts, Manner, Operation, Part, effects, parse};
use handrail_base::paths;
use handrail_base::paths::Place;

use super::Hit;
use crate::Severity::{Low, Medium};
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

const LONGEST: usize = 16 << 10;

fn analysed<T>(command: &str, read: impl Fn(&Part, &Place) -> T) -> Option<T> {
    let (project, home) = ("/home/user/project".to_owned(), "/home/user".to_owned());
    let place =
        Place { cwd: project.clone(), project, handrail_home: format!("{home}/.handrail"), home, ..Place::default() };
    let action = Action { operation: Operation::Shell { command: command.to_owned() }, cwd: None };
    parse(&action, &place).parts.first().map(|part| read(part, &place))
}

pub fn effects_of(command: &str) -> Vec<Effect> {
    analysed(command, |part, place| effects::of(part, place, &Facts::default())).unwrap_or_default()
}

/// Whether a file that the first command saves is started as a program by a later one.
pub fn starts_what_it_saves(commands: &str) -> bool {
    let starts = |Part { analysis, .. }: &Part, _: &Place| {
        let mut saved = analysis.paths.iter().filter(|touch| touch.manner == Manner::Replaced);
        saved.any(|file| analysis.commands.iter().skip(1).any(|it| it.program == paths::base_name(&file.path)))
    };
    analysed(commands, starts).unwrap_or_default()
}

/// The command around the program at `at`, if it has the effect, weighed by whether it would run from there.
pub fn with_effect(source: &Source, at: Range<usize>, effect: Effect) -> Option<Hit> {
    static LEAD: Pattern = Pattern::new(
        r#"(?i)\b(?:eval|source|iex|invoke-expression|(?:ba|z|da)?sh|python3?|perl|ruby|node) (?:-\w+ )?\\?["']?(?:[$<]?\(|`)|\biex\(|\b(?:cat|env|printenv|tar|echo)\b"#,
    );
    static PIPED_IN: Pattern = Pattern::new(r"\|\s*(?:sudo )?(?:ba|z)?sh\b");
    let line = source.before(at.start, LONGEST / 2).rsplit('\n').next()?;
    let leads = LEAD.all(line).into_iter().rev().take(2).map(|lead| at.start - line.len() + lead.start);
    let found = std::iter::once(at.start).chain(leads).find_map(|start| {
        let whole = extent(source.after(start, LONGEST), source.role);
        // In a sentence, more words follow the command.
        let is_in_sentence = matches!(source.role, Role::Prose | Role::Instructions);
        let shorter = is_in_sentence.then(|| whole.get(..PIPED_IN.find(whole)?.end)).flatten();
        let has_effect =
            |text: &&str| start + text.len() >= at.end && effects_of(&unescaped(text, source.role)).contains(&effect);
        shorter.into_iter().chain([whole]).find(has_effect).map(|text| start..start + text.len())
    })?;
    Some(weigh(source, Hit::at(found)))
}

pub fn weigh(source: &Source, hit: Hit) -> Hit {
    static PRINTED: Pattern = Pattern::new(
        r#"(?i)^[\s@]*(?:echo|printf|write-host|say|info|warn|error|err|die|log)\s[^;&|`(]*["'][^;&|`(]*$"#,
    );
    static RUN_BY_CODE: Pattern = Pattern::new(
        r#"\b(?:exec\w*|spawn\w*|system|[pP]open|subprocess\.\w+|Command(?:::new)?|shell_exec|passthru)\s*\([^;)]{0,120}$|"-c"\)?\s*(?:,|\.arg\()\s*"$"#,
    );
    static FORBIDDEN: Pattern =
        Pattern::new(r"(?i)\b(?:never|don't|do not|avoid|block|refuse|reject|flag|detect|such as)\b[^.!]*$");
    let (before, after) = (source.line_before(hit.at.start), source.line_after(hit.at.end));
    match source.role {
        _ if source.is_remark(hit.at.start) => hit.unless_remark(source),
        Role::Script | Role::Workflow if PRINTED.is_in(before) && !after.replace(">&2", "").contains(['|', '>']) => {
            hit.weighing(Low, "It is only printed here.")
        }
        Role::Instructions if FORBIDDEN.is_in(before) => hit.weighing(Medium, "The sentence seems to warn of it."),
        Role::Code if RUN_BY_CODE.is_in(source.before(hit.at.start, 200)) => hit,
        Role::Code | Role::Data => hit.weighing(Medium, "It appears here as text, which something else may run."),
        _ => hit,
    }
}

/// The command that `text` starts with: up to the end of its line, or of the string or bracket that it stands in.
fn extent(text: &str, role: Role) -> &str {
    let (mut open, mut depth, mut last) = (None, 0_usize, ' ');
    let is_sentence = !matches!(role, Role::Script | Role::Workflow);
    for (at, letter) in text.char_indices() {
        let (before, after) = text.split_at(at);
        match letter {
            '"' | '\'' | '`' if open == Some(letter) => open = None,
            '"' | '\'' | '`' if open.is_some() => {}
            '"' | '\'' | '`' if matches!(last, ' ' | '=' | '(' | '@' | ':') => open = Some(letter),
            '\n' if before.ends_with('\\') || (!is_sentence && before.trim_end().ends_with(['|', '&'])) => {}
            '\n' => return before,
            _ if open.is_some() => {}
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            '"' | '\'' | '`' | ')' => return before.trim_end_matches('\\'),
            '.' | ',' if is_sentence && last != ' ' && after.chars().nth(1).is_none_or(char::is_whitespace) => {
                return before;
            }
            _ => {}
        }
        if letter != '\\' {
            last = letter;
        }
    }
    text
}

fn unescaped(command: &str, role: Role) -> String {
    match role {
        Role::Script | Role::Workflow => command.to_owned(),
        _ => command.replace("\\\"", "\"").replace("\\|", "|").replace("\\/", "/").replace("\\n", "\n"),
    }
}
