//! make's variables and functions. What cannot be worked out without running something is unknown.

use std::collections::{BTreeMap, BTreeSet};

use handrail_base::paths;
use handrail_base::paths::UNKNOWN;

use crate::shell::flow::Status;
use crate::shell::value::Value;
use crate::shell::walk::Walker;

const DEEPEST: usize = 16;

#[derive(Default)]
pub struct Variables {
    /// Each is expanded when it is used.
    texts: BTreeMap<String, String>,
    /// Those from the command line, which the file cannot change.
    given: BTreeSet<String>,
    depth: usize,
}

/// The inside of a reference whose opening bracket has been taken, and what follows it.
fn inside_brackets(text: &str) -> (&str, &str) {
    let mut depth = 1_usize;
    let end = text.bytes().position(|byte| {
        depth = depth + usize::from(matches!(byte, b'(' | b'{')) - usize::from(matches!(byte, b')' | b'}'));
        depth == 0
    });
    end.and_then(|end| text.get(..end).zip(text.get(end + 1..))).unwrap_or((text, ""))
}

fn arguments(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let separates = |letter: char| {
        depth =
            (depth + usize::from(matches!(letter, '(' | '{'))).saturating_sub(usize::from(matches!(letter, ')' | '}')));
        depth == 0 && letter == ','
    };
    text.split(separates).collect()
}

/// A variable that the file does not set is left to the shell, as `${NAME}`.
fn is_known(text: &str) -> bool {
    !text.contains(UNKNOWN) && !text.contains("${")
}

impl Variables {
    pub fn has(&self, name: &str) -> bool {
        self.texts.contains_key(name)
    }

    /// Takes `NAME=value`.
    pub fn give(&mut self, setting: &str) {
        let Some((name, text)) = setting.split_once('=') else { return };
        self.texts.insert(name.to_owned(), text.to_owned());
        self.given.insert(name.to_owned());
    }

    /// `operator` is what stands before the `=`.
    pub fn assign(&mut self, walker: &mut Walker, name: &str, operator: &str, text: &str) {
        let is_set = self.has(name) || walker.scope.get(name).is_some();
        if self.given.contains(name) || (operator == "?" && is_set) {
            return;
        }
        let text = match operator {
            ":" => self.expand(walker, text).replace('$', "$$"),
            "!" => self.function(walker, "shell", text),
            "+" => format!("{} {text}", self.texts.get(name).map_or("", String::as_str)),
            _ => text.to_owned(),
        };
        walker.spend(text.len());
        self.texts.insert(name.to_owned(), if walker.is_muted() { UNKNOWN.to_owned() } else { text });
    }

    pub fn set_automatic(&mut self, target: &str, prerequisites: &[String], stem: &str) {
        let (first, all) = (prerequisites.first().map_or("", String::as_str), &prerequisites.join(" "));
        let folder = target.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let automatic = [
            ("@", target),
            ("<", first),
            ("^", all),
            ("?", all),
            ("*", stem),
            ("@D", folder),
            ("@F", paths::base_name(target)),
        ];
        self.texts.extend(automatic.map(|(name, text)| (name.to_owned(), text.to_owned())));
    }

    /// `ifeq (a,b)` and the others.
    pub fn test(&mut self, walker: &mut Walker, word: &str, operands: &str) -> Status {
        let sides = match (word.ends_with("def"), operands.trim().strip_prefix('(')) {
            (true, _) => [self.expand(walker, &format!("$({operands})")), String::new()],
            (false, Some(inside)) => match arguments(inside_brackets(inside).0).as_slice() {
                [left, right] => [self.expand(walker, left), self.expand(walker, right)],
                _ => return Status::Unknown,
            },
            (false, None) => return Status::Unknown,
        };
        let is_exact = sides.iter().all(|side| is_known(side) && !side.contains('*'));
        let [left, right] = sides;
        if is_exact {
            Status::of((left.trim() == right.trim()) == matches!(word, "ifeq" | "ifndef"))
        } else {
            Status::Unknown
        }
    }

    pub fn expand(&mut self, walker: &mut Walker, text: &str) -> String {
        if self.depth >= DEEPEST || !walker.spend(text.len() + 1) {
            return UNKNOWN.to_owned();
        }
        self.depth += 1;
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$').filter(|_| walker.fuel > 0) {
            expanded.push_str(before);
            let mut letters = after.chars();
            let reference;
            (reference, rest) = match letters.next() {
                Some('(' | '{') => inside_brackets(letters.as_str()),
                _ => (after.strip_suffix(letters.as_str()).unwrap_or_default(), letters.as_str()),
            };
            let value = self.reference(walker, reference);
            // `$(Q)rm` and `$(SUDO) rm` start with a variable that is usually empty.
            let is_prefix = self.depth == 1
                && text.starts_with(['$', '@', '-'])
                && expanded.trim_matches(['@', '-', ' ']).is_empty();
            let is_prefix =
                is_prefix && !rest.is_empty() && !rest.starts_with('/') && value == format!("${{{reference}}}");
            walker.spend(value.len());
            expanded.push_str(if is_prefix { "" } else { &value });
        }
        self.depth -= 1;
        expanded + rest
    }

    fn reference(&mut self, walker: &mut Walker, reference: &str) -> String {
        if reference == "$" {
            return reference.to_owned();
        }
        if let Some((function, operands)) = reference.split_once([' ', '\t']) {
            return self.function(walker, function, operands.trim_start());
        }
        let name = if reference.contains('$') { self.expand(walker, reference) } else { reference.to_owned() };
        if let Some(text) = self.texts.get(&name).cloned() {
            return self.expand(walker, &text);
        }
        match name.as_str() {
            "MAKE" => "make".to_owned(),
            "RM" => "rm -f".to_owned(),
            "CURDIR" => walker.folder(),
            "SHELL" => "sh".to_owned(),
            _ if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') => UNKNOWN.to_owned(),
            _ if name.starts_with(|letter: char| letter.is_ascii_digit()) => String::new(),
            _ => Some(walker.variable(&name))
                .filter(Value::is_exact)
                .map_or_else(|| format!("${{{name}}}"), |it| it.text),
        }
    }

    fn function(&mut self, walker: &mut Walker, name: &str, operands: &str) -> String {
        match (name, arguments(operands).as_slice()) {
            ("shell", _) => {
                let code = Value::of(self.expand(walker, operands));
                let outer = std::mem::replace(&mut walker.capturing, true);
                let printed = walker.shell(&code, &Value::unknown());
                walker.capturing = outer;
                // Only a path is taken for certain, as that of `$(shell pwd)` is.
                Some(printed.text.trim()).filter(|text| text.contains('/')).unwrap_or(UNKNOWN).to_owned()
            }
            ("call", [name, values @ ..]) => {
                let values: Vec<_> = values.iter().map(|value| self.expand(walker, value).replace('$', "$$")).collect();
                self.texts.extend((1..).map(|number: u32| number.to_string()).zip(values));
                self.reference(walker, name.trim())
            }
            ("foreach", [name, list, body @ ..]) => {
                let (list, body) = (self.expand(walker, list), body.join(","));
                let round = |word: &str| {
                    self.texts.insert(name.trim().to_owned(), word.replace('$', "$$"));
                    self.expand(walker, &body)
                };
                list.split_whitespace().take(256).map(round).collect::<Vec<_>>().join(" ")
            }
            ("if", [condition, branches @ ..]) => match self.expand(walker, condition) {
                text if !is_known(&text) || text.contains('*') => UNKNOWN.to_owned(),
                text => self.expand(walker, branches.get(usize::from(text.trim().is_empty())).unwrap_or(&"")),
            },
            ("addprefix" | "addsuffix", [piece, list]) => {
                let [piece, list] = [piece, list].map(|text| self.expand(walker, text));
                let joined =
                    |word| if name == "addprefix" { format!("{piece}{word}") } else { format!("{word}{piece}") };
                list.split_whitespace().take(256).map(joined).collect::<Vec<_>>().join(" ")
            }
            ("wildcard" | "strip" | "sort" | "abspath", _) => {
                let text = self.expand(walker, operands);
                // A name that is there or not cannot settle a test.
                if name == "wildcard" && !text.contains('*') { UNKNOWN.to_owned() } else { text }
            }
            ("info" | "warning" | "error" | "eval", _) => {
                self.expand(walker, operands);
                String::new()
            }
            _ => {
                self.expand(walker, operands);
                UNKNOWN.to_owned()
            }
        }
    }
}
