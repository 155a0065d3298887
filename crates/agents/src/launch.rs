//! The command lines that setup writes into a client's files, and how to know them again.

use handrail_home::Home;
use handrail_os::programs::own;

const SHARED_SIDECAR: &str = r#""${HANDRAIL_HOME:-$HOME/.handrail}/bin/handrail""#;
const SHARED_SIDECAR_POWERSHELL: &str = r#""$HOME/.handrail/bin/handrail.exe""#;
/// Without `${…}`, which clients expand in a server's arguments, each in its own way.
const SHARED_GUARD_START: &str = r#"test -x ~/.handrail/bin/handrail && exec ~/.handrail/bin/handrail "$@";"#;
/// PowerShell ends a string at any of these, unless it is doubled.
const POWERSHELL_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
pub const ABSENT: &str = "Handrail is not installed here, so this runs unchecked.";
/// Marks the hook in a project's file, which steps back where the user's own hook checks the call.
pub const SHARED_FLAG: &str = "--shared";
/// Marks the hook in a system-wide file, for which the user's own steps back.
pub const MANAGED_FLAG: &str = "--managed";
/// Marks the hook that sees prompts, which has to know that before it reads anything.
pub const PROMPT_FLAG: &str = "--prompt";

#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::enum_variant_names, reason = "PowerShell is its name")]
pub enum Shell {
    Posix,
    PowerShell,
    /// Git Bash where it is installed, and otherwise PowerShell. The two share little more than a plain command.
    Either,
}

impl Shell {
    fn quote(self, word: &str) -> String {
        let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:=".contains(&byte));
        if !word.is_empty() && is_plain(word) {
            return word.to_owned();
        }
        match self {
            // PowerShell takes a word that starts with a quote for a value, and not for a program.
            Self::Either => {
                let mut splits = word.rmatch_indices([':', '/']).filter_map(|(at, _)| word.split_at_checked(at + 1));
                let (start, rest) = splits.find(|(start, _)| is_plain(start)).unwrap_or(("", word));
                let rest = POWERSHELL_QUOTES
                    .iter()
                    .fold(rest.to_owned(), |rest, it| rest.replace(*it, &format!("'\"{it}\"'")));
                format!("{start}'{rest}'")
            }
            // Gemini CLI expands `$NAME` in its settings before any shell sees the quotes.
            Self::Posix => format!("'{}'", word.replace('\'', r"'\''").replace('$', "$''")),
            Self::PowerShell => {
                format!(
                    "'{}'",
                    POWERSHELL_QUOTES.iter().fold(word.to_owned(), |word, it| word.replace(*it, &format!("{it}{it}")))
                )
            }
        }
    }
}

/// A hook's command line.
#[derive(Clone, Debug, PartialEq)]
pub struct HookLine {
    /// `None` in a file that other machines read: it finds Handrail under each reader's own home.
    pub program: Option<String>,
    /// All that follows the program.
    pub arguments: Vec<String>,
}

/// What a hook's line does when its program is missing.
pub enum IfAbsent {
    /// As the shell does for any such command. Some agents then block every call, and others run it.
    Fail,
    Print(String),
    /// With exit code 2, and this on standard error.
    Refuse(String),
}

impl HookLine {
    pub fn plain(&self, shell: Shell) -> String {
        self.spell(shell, &IfAbsent::Fail)
    }

    pub fn spell(&self, shell: Shell, if_absent: &IfAbsent) -> String {
        let arguments = self.arguments.iter().map(|word| shell.quote(word)).collect::<Vec<_>>().join(" ");
        let program = match (&self.program, shell) {
            (Some(program), _) => shell.quote(program),
            // Other systems read it too.
            (None, Shell::Either) => return self.spell(Shell::Posix, if_absent),
            (None, Shell::Posix) => SHARED_SIDECAR.to_owned(),
            (None, Shell::PowerShell) => SHARED_SIDECAR_POWERSHELL.to_owned(),
        };
        let if_there = match shell {
            Shell::Either => String::new(),
            Shell::Posix => format!("test -x {program} && exec {program} {arguments};"),
            Shell::PowerShell => format!("if (Test-Path -LiteralPath {program} ) {{ & {program} {arguments}"),
        };
        match (shell, if_absent) {
            (Shell::PowerShell, IfAbsent::Fail) if program.starts_with(['\'', '"']) => {
                format!("& {program} {arguments}")
            }
            (_, IfAbsent::Fail) | (Shell::Either, _) => format!("{program} {arguments}"),
            (Shell::Posix, IfAbsent::Print(text)) => format!("{if_there} echo {}", shell.quote(text)),
            (Shell::Posix, IfAbsent::Refuse(text)) => format!("{if_there} echo {} >&2; exit 2", shell.quote(text)),
            (Shell::PowerShell, IfAbsent::Print(text)) => format!("{if_there} }} else {{ {} }}", shell.quote(text)),
            // PowerShell would make 1 of any other program's failure.
            (Shell::PowerShell, IfAbsent::Refuse(text)) => {
                format!("{if_there}; exit $LASTEXITCODE }} else {{ Write-Error {}; exit 2 }}", shell.quote(text))
            }
        }
    }

    /// `None` for a line that does anything more than start Handrail's hook: that one is the user's own.
    pub fn read(line: &str) -> Option<Self> {
        let is_powershell = line.starts_with("& ") || line.starts_with("if (");
        let words = words(line, if is_powershell { Shell::PowerShell } else { Shell::Posix })?;
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let call = match words.as_slice() {
            ["test", "-x", _, "&", "&", "exec", call @ .., ";", "echo", _]
            | ["test", "-x", _, "&", "&", "exec", call @ .., ";", "echo", _, ">", "&", "2", ";", "exit", "2"] => call,
            ["if", "(Test-Path", "-LiteralPath", _, ")", "{", "&", branches @ ..] => match branches {
                [call @ .., "}", "else", "{", _, "}"]
                | [
                    call @ ..,
                    ";",
                    "exit",
                    "$LASTEXITCODE",
                    "}",
                    "else",
                    "{",
                    "Write-Error",
                    _,
                    ";",
                    "exit",
                    "2",
                    "}",
                ] => call,
                _ => return None,
            },
            ["&", call @ ..] | call => call,
        };
        let (program, arguments) = call.split_first()?;
        let is_hook = matches!(arguments, ["hook", _, ..] | ["--home", _, "hook", _, ..]);
        let is_alone = !arguments.iter().any(|word| matches!(*word, ";" | "&" | "|" | ">" | "<" | "\n"));
        (is_handrail(program) && is_hook && is_alone).then(|| Self {
            program: (!program.starts_with(['$', '~'])).then(|| program.to_string()),
            arguments: arguments.iter().map(ToString::to_string).collect(),
        })
    }

    pub fn is_shared(&self) -> bool {
        self.flags().iter().any(|flag| flag == SHARED_FLAG)
    }

    pub fn is_managed(&self) -> bool {
        self.flags().iter().any(|flag| flag == MANAGED_FLAG)
    }

    /// What follows the agent's name.
    pub fn flags(&self) -> &[String] {
        let start = if self.arguments.first().is_some_and(|word| word == "--home") { 4 } else { 2 };
        self.arguments.get(start..).unwrap_or_default()
    }
}

/// The guard in front of a server's own command.
#[derive(Clone, Debug, PartialEq)]
pub struct GuardLine {
    pub program: String,
    /// Up to and including `--`. For a remote server, all of them.
    pub arguments: Vec<String>,
}

impl GuardLine {
    pub fn direct(home: &Home, flags: Vec<String>) -> Self {
        let arguments = [home_flag(home), vec!["guard".to_owned()], flags].concat();
        let mut line = Self { program: home.sidecar().to_string_lossy().into_owned(), arguments };
        if !line.is_remote() {
            line.arguments.push("--".to_owned());
        }
        line
    }

    /// For a file that other machines read. Where Handrail is missing, the server starts as it did before.
    pub fn shared(flags: Vec<String>) -> Self {
        let script = format!("{SHARED_GUARD_START} echo '{ABSENT}' >&2; shift {}; exec \"$@\"", flags.len() + 2);
        let lead = ["-c", &script, "handrail", "guard"].map(str::to_owned).to_vec();
        Self { program: "sh".to_owned(), arguments: [lead, flags, vec!["--".to_owned()]].concat() }
    }

    pub fn read(program: &str, arguments: &[String]) -> Option<Self> {
        let end = arguments.iter().position(|word| word == "--");
        let own = end.and_then(|end| arguments.get(..=end)).unwrap_or(arguments);
        let line = Self { program: program.to_owned(), arguments: own.to_vec() };
        let has_server =
            if end.is_some() { own.len() < arguments.len() && !line.is_remote() } else { line.is_remote() };
        ((is_handrail(program) || line.is_shared()) && has_server && line.flags().is_some()).then_some(line)
    }

    pub fn is_remote(&self) -> bool {
        self.flag("--remote").or(self.flag("--remote-env")).is_some()
    }

    pub fn is_shared(&self) -> bool {
        self.program == "sh" && self.arguments.get(1).is_some_and(|script| script.starts_with(SHARED_GUARD_START))
    }

    /// What stands between `guard` and `--`.
    pub fn flags(&self) -> Option<&[String]> {
        let is_moved = self.arguments.first().is_some_and(|word| word == "--home");
        let start = if self.is_shared() { 3 } else { 2 * usize::from(is_moved) };
        let end = self.arguments.len().checked_sub(usize::from(!self.is_remote()))?;
        let (command, flags) = self.arguments.get(start..end)?.split_first()?;
        (command == "guard").then_some(flags)
    }

    pub fn flag(&self, name: &str) -> Option<&str> {
        self.values(name).next()
    }

    /// Of a flag that may be given several times.
    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.arguments.iter().enumerate().filter_map(move |(at, word)| match word.strip_prefix(name)? {
            "" => self.arguments.get(at + 1).map(String::as_str),
            rest => rest.strip_prefix('='),
        })
    }
}

pub fn is_proxy(words: &[String]) -> bool {
    let Some((program, arguments)) = words.split_first() else { return false };
    let skipped = match arguments.first().and_then(|word| word.strip_prefix("--home")) {
        Some("") => 2,
        joined => usize::from(joined.is_some()),
    };
    is_handrail(program) && arguments.get(skipped).is_some_and(|command| command == "proxy")
}

/// A server's own command line, past a guard exactly as setup writes it.
pub fn past_guard(words: &[String]) -> &[String] {
    let guard = words.split_first().and_then(|(program, arguments)| GuardLine::read(program, arguments));
    let is_ours = |line: &GuardLine| {
        !line.is_shared() || line.flags().is_some_and(|flags| GuardLine::shared(flags.to_vec()) == *line)
    };
    guard.filter(is_ours).and_then(|line| words.get(line.arguments.len() + 1..)).unwrap_or(words)
}

pub fn home_flag(home: &Home) -> Vec<String> {
    if home.is_moved() { vec!["--home".to_owned(), home.root().to_string_lossy().into_owned()] } else { Vec::new() }
}

pub fn is_handrail(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default();
    [own::SIDECAR, own::CLI].iter().any(|own| name == *own || name.eq_ignore_ascii_case(&format!("{own}.exe")))
}

/// Splits a plain command line. An operator is a word of its own. `None` if a quote is left open.
pub fn words(line: &str, shell: Shell) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = line.trim().chars().peekable();
    while let Some(letter) = letters.next() {
        let is_escape = |next: &char| match (shell, quote, letter) {
            (Shell::Posix, None, '\\') => !next.is_alphanumeric() && *next != '.',
            (Shell::Posix, Some('"'), '\\') => "\"\\$".contains(*next),
            (Shell::PowerShell, Some('\''), _) => POWERSHELL_QUOTES.contains(&letter) && *next == letter,
            _ => false,
        };
        match (letters.next_if(is_escape), quote, letter) {
            (Some(escaped), ..) => word.get_or_insert_default().push(escaped),
            (_, Some(open), _) if letter == open => quote = None,
            (_, None, '\'' | '"') => (quote, word) = (Some(letter), word.or(Some(String::new()))),
            (_, None, ' ' | '\t') => words.extend(word.take()),
            (_, None, ';' | '&' | '|' | '>' | '<' | '\n') => {
                words.extend(word.take().into_iter().chain([letter.into()]))
            }
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hook_line_reads_back_in_every_form() {
        for folder in ["/plain", "/it's a \"$HOME\" `x`; é", "C:/Users/O’Neil & Co", r"C:\‘a‚ ‛b"] {
            for program in [Some(format!("{folder}/bin/handrail")), None] {
                let arguments = ["--home", folder, "hook", "codex", SHARED_FLAG].map(str::to_owned).to_vec();
                let line = HookLine { program, arguments };
                let endings = [IfAbsent::Fail, IfAbsent::Print("it's gone".into()), IfAbsent::Refuse("a; b".into())];
                let shells = [Shell::Posix, Shell::PowerShell, Shell::Either];
                for (shell, ending) in endings.iter().flat_map(|it| shells.map(|shell| (shell, it))) {
                    let spelled = line.spell(shell, ending);
                    assert_eq!(HookLine::read(&spelled).as_ref(), Some(&line), "{spelled}");
                }
                assert_eq!(line.flags(), [SHARED_FLAG]);
            }
        }
    }

    /// The tests for Windows give the same words to PowerShell.
    #[cfg(unix)]
    #[test]
    fn a_word_for_either_shell_reaches_a_posix_one_unchanged() {
        for word in ["C:/Users/Ann Lee/a", "C:/Users/O'Neil & Co (2)/a", "C:/Zoë’s $HOME`s/a", r"C:\a b\c"] {
            let line = format!("printf %s {}", Shell::Either.quote(word));
            assert_eq!(std::process::Command::new("sh").args(["-c", &line]).output().unwrap().stdout, word.as_bytes());
        }
    }

    #[test]
    fn every_quote_that_powershell_knows_is_doubled() {
        assert_eq!(Shell::PowerShell.quote("a'b‘c’d‚e‛f"), "'a''b‘‘c’’d‚‚e‛‛f'");
    }

    #[test]
    fn a_line_that_does_more_belongs_to_the_user() {
        for line in
            ["log.sh && handrail hook codex", "handrail hook codex | tee log", "echo handrail hook x", "handrail log"]
        {
            assert_eq!(HookLine::read(line), None, "{line}");
        }
    }
}
