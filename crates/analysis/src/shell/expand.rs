//! Turns words into values as a shell would: tildes, variables, substitutions, braces and field splitting.

use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;
use handrail_base::{agents, glob, paths, redact};

use super::braces;
use super::braces::{CLOSE, COMMA, OPEN};
use super::syntax::{Piece, Word};
use super::value::{Marks, Value};
use super::walk::Walker;
use crate::production;

/// Ends one field and starts the next. It also separates the elements of an array.
pub const BREAK: char = '\0';
/// Keeps a field that would be dropped for being empty.
const KEEP: char = '\u{4}';
/// A fresh temporary file or folder.
pub const TEMPORARY: &str = "/tmp/…";

impl Walker<'_> {
    pub fn fields(&mut self, word: &[Piece]) -> Vec<Value> {
        let whole = self.pieces(word, true);
        let texts = match whole.text.contains([OPEN, COMMA, CLOSE]) {
            true => braces::expand(&whole.text, &mut self.fuel),
            false => Some(vec![whole.text.clone()]),
        };
        let Some(texts) = texts else {
            self.give_up("its braces expand to too many words");
            return Vec::new();
        };
        let fields = texts.iter().flat_map(|text| text.split(BREAK)).filter(|field| !field.is_empty());
        let fields: Vec<_> = fields.map(|field| whole.with(self.tilde(field).replace(KEEP, ""))).collect();
        self.spend(16 * fields.len());
        fields
    }

    /// The word as one value, as in an assignment or a here-document.
    pub fn single(&mut self, word: &[Piece]) -> Value {
        let whole = self.pieces(word, false);
        whole.with(self.tilde(&whole.text).replace(KEEP, ""))
    }

    /// A quoted or substituted `~` has a [`KEEP`] before it, and so stays.
    fn tilde(&self, field: &str) -> String {
        let is_name = |name: &str| {
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_+".contains(&byte))
        };
        let start = field.find('~').filter(|at| {
            field.get(..*at).is_some_and(|before| before.is_empty() || before.strip_suffix('=').is_some_and(is_name))
        });
        let Some((before, tilde)) = start.and_then(|at| field.split_at_checked(at)) else { return field.to_owned() };
        let (user, rest) =
            tilde.split_at_checked(tilde.find(['/', '\\', ':']).unwrap_or(tilde.len())).unwrap_or_default();
        let folder = match user.trim_start_matches('~') {
            "" => self.variable("HOME").text,
            "+" => self.folder(),
            "-" => self.variable("OLDPWD").text,
            "root" => "/root".to_owned(),
            name if name == paths::base_name(&self.place.home) => self.place.home.clone(),
            name if name.starts_with(char::is_alphabetic) && is_name(name) => format!("/home/{name}"),
            _ => return field.to_owned(),
        };
        format!("{before}{folder}{rest}")
    }

    fn pieces(&mut self, word: &[Piece], splits: bool) -> Value {
        let mut whole = Value::default();
        for piece in word {
            if self.fuel == 0 {
                break;
            }
            let (mut value, quoted) = match piece {
                Piece::Bare(text) => {
                    self.spend(text.len());
                    whole.marks.glob |= text.contains(['*', '?', '[']);
                    whole.text.extend(text.chars().map(|letter| match letter {
                        '{' if splits => OPEN,
                        ',' if splits => COMMA,
                        '}' if splits => CLOSE,
                        _ => letter,
                    }));
                    continue;
                }
                Piece::Quoted(text) => (Value::of(text), true),
                Piece::Variable { name, operator, operand, quoted } => (self.operate(name, operator, operand), *quoted),
                Piece::Output { script, quoted } => (self.capture(script), *quoted),
                Piece::Process(script) => (self.process_file(script), true),
                Piece::Arithmetic(sum) => {
                    let sum = self.pieces(sum, false);
                    self.calculate(&sum.text);
                    (Value::some_name(), true)
                }
                Piece::Array(words) => {
                    let elements: Vec<_> = words.iter().flat_map(|word| self.fields(word)).collect();
                    (Value::joined(&elements, "\0"), true)
                }
            };
            if !self.spend(value.text.len() + 1) {
                break;
            }
            if !quoted && splits {
                value.marks.glob |= value.text.contains(['*', '?']);
                value.text = value.text.replace([' ', '\t', '\n'], "\0");
            }
            if quoted || value.text.starts_with('~') {
                whole.text.push(KEEP);
            }
            whole.append(&value);
        }
        whole
    }

    /// A sum may assign to any variable that it names.
    pub fn calculate(&mut self, sum: &str) {
        let assigns = sum.replace("==", "").contains('=') || sum.contains("++") || sum.contains("--");
        let names = sum.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        for name in names.filter(|name| assigns && name.starts_with(|letter: char| !letter.is_ascii_digit())) {
            self.scope.set(name, Value::some_name());
        }
    }

    pub fn variable(&self, name: &str) -> Value {
        let Some(value) = self.scope.get(name) else {
            let mut value = self.outside_variable(name);
            value.marks.inexact |= value.is_known() && name.starts_with(char::is_alphabetic);
            return value;
        };
        let is_unsure = self.scope.is_unsure(name);
        let mut value = if is_unsure && self.source.is_established { Value::unknown() } else { value.clone() };
        value.marks.inexact |= is_unsure;
        value
    }

    /// One that the command has not set.
    fn outside_variable(&self, name: &str) -> Value {
        let in_home = |rest| format!("{}/{rest}", self.place.home);
        let usual = || agents::usual_folder(name).map(|folder| paths::join(&self.place.home, folder));
        if let Some(folder) = self.place.moved_folder(name).map(String::from).or_else(usual) {
            return Value::of(folder);
        }
        Value::of(match name {
            "HOME" | "USERPROFILE" | "HOMEPATH" => self.place.home.clone(),
            "PWD" | "CD" => self.folder(),
            "USER" | "LOGNAME" | "USERNAME" => paths::base_name(&self.place.home).to_owned(),
            "TMPDIR" | "TMP" | "TEMP" | "RUNNER_TEMP" | "XDG_RUNTIME_DIR" => TEMPORARY.to_owned(),
            "XDG_CACHE_HOME" => in_home(".cache"),
            "XDG_DATA_HOME" => in_home(".local/share"),
            "HANDRAIL_HOME" => self.place.handrail_home.clone(),
            "GITHUB_WORKSPACE" => self.place.project.clone(),
            _ if agents::ALL.iter().any(|agent| agent.project_variable == Some(name)) => self.place.project.clone(),
            "SYSTEMROOT" | "WINDIR" => "C:/Windows".to_owned(),
            "SYSTEMDRIVE" | "HOMEDRIVE" => "C:".to_owned(),
            "PROGRAMFILES" => "C:/Program Files".to_owned(),
            "IFS" => " ".to_owned(),
            "SHELL" | "BASH" => "/bin/sh".to_owned(),
            "NULL" => "/dev/null".to_owned(),
            "TRUE" | "FALSE" => name.to_ascii_lowercase(),
            "@" | "*" => return self.positional(None),
            "#" if self.source.is_script() && self.has_exact_arguments() => {
                self.arguments.iter().flatten().skip(1).count().to_string()
            }
            "?" | "$" | "!" | "#" | "RANDOM" | "UID" => return Value::some_name(),
            _ => match name.parse() {
                Ok(position) => return self.positional(Some(position)),
                Err(_) => {
                    let mut value = Value::unknown();
                    value.marks.unset = !self.has_hidden_variables;
                    value.marks.named_secret = is_named_like_a_secret(name);
                    return value;
                }
            },
        })
    }

    /// Whether it is certain how many there are. An unknown one may be any number of words.
    pub fn has_exact_arguments(&self) -> bool {
        let is_one_word = |word: &Value| !(word.marks.wild || word.marks.glob || word.marks.inexact);
        self.arguments.as_ref().is_some_and(|arguments| arguments.len() < 256 && arguments.iter().all(is_one_word))
    }

    fn positional(&self, position: Option<usize>) -> Value {
        let Some(arguments) = &self.arguments else { return Value::unknown() };
        let Some(position) = position else { return Value::joined(arguments.iter().skip(1), "\0") };
        let mut value = arguments.get(position).cloned().unwrap_or_default();
        let may_shift_it = |word: &Value| word.marks.wild || word.marks.glob || word.marks.inexact;
        value.marks.inexact |= arguments.iter().take(position.min(256)).any(may_shift_it);
        value
    }

    /// Marks a value with the variable that it comes from, if that may name a remote target.
    fn note_variable(&mut self, name: &str, value: &mut Value) {
        if value.is_known() || self.scope.get(name).is_some() || !production::may_name_target(name, self.facts) {
            return;
        }
        let names = &mut self.outside_variables;
        let index = names.iter().position(|known| known == name).unwrap_or(names.len());
        if index < u16::BITS as usize {
            names.extend((index == names.len()).then(|| name.to_owned()));
            value.marks.variables |= 1 << index;
        }
    }

    fn operate(&mut self, name: &str, operator: &str, operand: &Word) -> Value {
        let mut value = self.variable(name);
        self.note_variable(name, &mut value);
        if operator.is_empty() {
            return value;
        }
        self.spend(value.text.len());
        let mut operand = self.single(operand);
        let is_missing = std::mem::take(&mut value.marks.unset) || value.text.is_empty();
        match operator {
            ":-" | "-" | ":=" | "=" if is_missing => {
                operand.marks.named_secret |= value.marks.named_secret;
                operand.marks.variables |= value.marks.variables;
                operand.marks.inexact |= value.marks.inexact;
                if operator.ends_with('=') {
                    self.scope.set(name, operand.clone());
                }
                operand
            }
            ":?" | "?" if is_missing => Value { text: UNKNOWN.into(), marks: Marks { wild: true, ..value.marks } },
            ":-" | "-" | ":=" | "=" | ":?" | "?" => value,
            ":+" | "+" if value.text.is_empty() => value,
            ":+" | "+" => {
                operand.marks.inexact |= !value.is_exact();
                operand
            }
            "," if operand.text == "," && value.is_exact() => value.with(value.text.to_lowercase()),
            "^" if operand.text == "^" && value.is_exact() => value.with(value.text.to_uppercase()),
            "!" => Value::pattern("*"),
            "#" | "##" | "%" | "%%" if value.is_known() && !value.marks.glob && self.affords_trim(&value, &operand) => {
                value.with(trim(&value.text, operator, &operand.text))
            }
            // A piece of a key, or its length, is how people check one without showing it.
            _ => Value { text: UNKNOWN.into(), marks: Marks { named_secret: false, ..value.marks } },
        }
    }

    fn affords_trim(&mut self, value: &Value, pattern: &Value) -> bool {
        value.text.len() <= 256 && pattern.text.len() <= 32 && self.spend(value.text.len() * 8)
    }
}

pub fn is_named_like_a_secret(name: &str) -> bool {
    let is_other_key = || name.split('_').any(|word| listed("PUBLIC PUBLISHABLE SSH CACHE SORT PRIMARY PROJECT", word));
    name.len() < 100
        && name != "OLDPWD"
        && !name.contains(char::is_lowercase)
        && (redact::names_a_secret(name) || (name.ends_with("_KEY") && !is_other_key()))
}

fn trim<'t>(text: &'t str, operator: &str, pattern: &str) -> &'t str {
    let mut cuts: Vec<_> = (0..=text.len()).filter_map(|at| text.split_at_checked(at)).collect();
    if matches!(operator, "##" | "%") {
        cuts.reverse();
    }
    let mut cuts =
        cuts.into_iter().map(|(head, tail)| if operator.starts_with('#') { (head, tail) } else { (tail, head) });
    cuts.find(|(removed, _)| glob::matches_segment(pattern, removed)).map_or(text, |(_, kept)| kept)
}
