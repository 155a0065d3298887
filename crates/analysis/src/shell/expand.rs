//! Turns words into values as a shell would: tildes, variables, substitutions, braces and field splitting.

use handrail_base::paths::UNKNOWN;
use handrail_base::{agents, glob, paths};

use super::braces;
use super::braces::{CLOSE, COMMA, OPEN};
use super::syntax::{Piece, Word};
use super::value::Value;
use super::walk::Walker;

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
        let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_+".contains(&byte));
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
                    self.pieces(sum, false);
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

    pub fn variable(&self, name: &str) -> Value {
        if let Some(value) = self.scope.get(name) {
            return value.clone();
        }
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
            "?" | "$" | "!" | "#" | "RANDOM" | "UID" => return Value::some_name(),
            _ => match name.parse() {
                Ok(position) => return self.positional(Some(position)),
                Err(_) => {
                    let mut value = Value::unknown();
                    value.marks.unset = !self.has_hidden_variables;
                    return value;
                }
            },
        })
    }

    fn positional(&self, position: Option<usize>) -> Value {
        match (&self.arguments, position) {
            (Some(arguments), None) => Value::joined(arguments.iter().skip(1), "\0"),
            (Some(arguments), Some(position)) => arguments.get(position).cloned().unwrap_or_default(),
            (None, _) => Value::unknown(),
        }
    }

    fn operate(&mut self, name: &str, operator: &str, operand: &Word) -> Value {
        let mut value = self.variable(name);
        if operator.is_empty() {
            return value;
        }
        self.spend(value.text.len());
        let operand = self.single(operand);
        let is_missing = std::mem::take(&mut value.marks.unset) || value.text.is_empty();
        match operator {
            ":-" | "-" | ":=" | "=" if is_missing => {
                if operator.ends_with('=') {
                    self.scope.set(name, operand.clone());
                }
                operand
            }
            ":?" | "?" if is_missing => Value::unknown(),
            ":-" | "-" | ":=" | "=" | ":?" | "?" => value,
            ":+" | "+" if value.text.is_empty() => value,
            ":+" | "+" => operand,
            "!" => Value::pattern("*"),
            "#" | "##" | "%" | "%%" if value.is_known() && !value.marks.glob && self.affords_trim(&value, &operand) => {
                value.with(trim(&value.text, operator, &operand.text))
            }
            _ => value.with(UNKNOWN),
        }
    }

    fn affords_trim(&mut self, value: &Value, pattern: &Value) -> bool {
        value.text.len() <= 256 && pattern.text.len() <= 32 && self.spend(value.text.len() * 8)
    }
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
