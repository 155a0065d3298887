//! Follows a command into the files that it runs. They are facts, and nothing is ever run to find out.
//!
//! A file that the agent may have written is judged like a typed command. An established one, which is committed and
//! unchanged or was installed or generated, counts only for what it surely does.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use handrail_base::paths::UNKNOWN;
use handrail_base::secret_files::{is_env_file, is_key_name};
use handrail_base::text::listed;
use handrail_base::{paths, text};

use super::flow::{Flow, Leaving};
use super::value::Value;
use super::walk::Walker;
use crate::effects::Effect;
use crate::{Excerpt, Manner, Need, PathTouch, Script, Site, Use};

/// How many files one command may look for.
const MOST_FILES: usize = 512;
const MOST_BYTES_IN_ALL: usize = 4 << 20;
/// A longer established script is passed over.
const MOST_ESTABLISHED_BYTES: usize = 128 << 10;
/// Past this, asking who wrote a script costs less than going through it.
const SHORT_BYTES: usize = 16 << 10;
const MOST_PARENT_FOLDERS: usize = 8;
const INSTALLED_ROOTS: &str = "/bin /sbin /usr /opt /etc /nix /snap";
const INSTALLED_FOLDERS: &str = "node_modules site-packages .venv venv";

/// A file whose text is known.
#[derive(Clone)]
pub struct File {
    pub path: Arc<str>,
    pub text: Arc<str>,
    pub is_established: bool,
}

impl File {
    pub fn folder(&self) -> &str {
        paths::parent(&self.path)
    }

    /// The line on which `piece` first starts after `from`, for a format whose reader gives no places.
    pub fn line_with(&self, piece: &str, from: usize) -> Range<usize> {
        let first_line = piece.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        // Quotes are spelled differently in the file.
        let start = first_line.split(['"', '\'', '\\']).next().unwrap_or_default();
        let rest = self.text.get(from..).unwrap_or_default();
        self.line_at(from + rest.find(first_line).or_else(|| rest.find(start)).unwrap_or(0))
    }

    pub fn line_at(&self, place: usize) -> Range<usize> {
        let (before, after) = self.text.split_at_checked(place).unwrap_or_default();
        before.rfind('\n').map_or(0, |end| end + 1)..before.len() + after.find('\n').unwrap_or(after.len())
    }
}

/// Where the commands that are being walked come from.
#[derive(Clone, Default)]
pub struct Source {
    /// The script, or `None` for the typed line.
    path: Option<Arc<str>>,
    text: Arc<str>,
    /// The commands were read from that very text, and not from a string in it.
    pub has_spans: bool,
    pub is_established: bool,
}

impl Source {
    pub fn typed(text: &str) -> Self {
        Self { text: text.into(), has_spans: true, ..Self::default() }
    }

    pub fn is_script(&self) -> bool {
        self.path.is_some()
    }
}

/// What one walk has read so far.
#[derive(Default)]
pub struct Reading {
    looked_for: BTreeSet<String>,
    bytes: usize,
    /// The work that established scripts have used. It is apart, so that they cannot use up that of the typed line.
    established_work: usize,
    /// Each script or task that is running, with its arguments.
    running: Vec<String>,
    /// The files that values stand for.
    files_read: Vec<String>,
    /// What is piped into the task runner, which its commands read.
    pub task_input: Option<Value>,
}

impl Walker<'_> {
    /// True where an established script only may do something. Nothing is recorded there.
    pub fn is_muted(&self) -> bool {
        self.source.is_established && !self.flow.is_sure()
    }

    /// What follows happens at this place of the current source.
    pub fn move_to(&mut self, range: Range<usize>) {
        let here = Excerpt { range, whole: Arc::clone(&self.source.text) };
        let step = Arc::make_mut(self.spot.get_or_insert_default());
        match &self.source.path {
            Some(path) => step.script = Some((Arc::clone(path), here)),
            None => (step.typed, step.script) = (here, None),
        }
    }

    /// A value that stands for a file's text. The file is read only if something runs that value.
    pub fn text_on_disk(&mut self, path: String) -> Value {
        let (files, mut value) = (&mut self.reading.files_read, Value::unknown());
        let index = files.iter().position(|known| *known == path).unwrap_or(files.len());
        if index == files.len() && index < u64::BITS as usize - 1 {
            files.push(path);
        }
        value.marks.files = 1 << index;
        value
    }

    /// The files whose whole text is in `value`, as after `cat a.sql b.sql`.
    pub fn files_behind(&mut self, value: &Value) -> Vec<File> {
        if value.marks.files == 0 || !value.text.lines().any(|line| line.trim() == UNKNOWN) {
            return Vec::new();
        }
        if value.marks.files >> self.reading.files_read.len() != 0 {
            self.give_up("it runs one of more than 63 files that it reads");
        }
        let read = self.reading.files_read.iter().enumerate();
        let named = read.filter(|(index, _)| value.marks.files >> index & 1 == 1).map(|(_, path)| path.clone());
        named.collect::<Vec<_>>().iter().filter_map(|path| self.on_disk(path)).collect()
    }

    /// The file as it will be at this point of the line.
    pub fn file(&mut self, path: &str) -> Option<File> {
        let path = self.through_links(path.to_owned(), true);
        let Some(written) = self.files.get(&path).cloned() else {
            return if self.site == Site::Here { self.on_disk(&path) } else { None };
        };
        let copied = self.files_behind(&written);
        let mut text: String = copied.iter().flat_map(|file| [&file.text, "\n"]).collect();
        text.push_str(written.text.trim_start_matches(UNKNOWN).trim_start_matches('\n'));
        let is_established = written.text == UNKNOWN && copied.iter().all(|file| file.is_established);
        let is_established = is_established || self.source.is_established;
        (!text.is_empty()).then(|| File { path: path.into(), text: text.replace('\0', " ").into(), is_established })
    }

    /// The first of `names` that is in the working folder or, if `looks_up`, in the nearest folder above it.
    pub fn nearest_file(&mut self, names: &str, looks_up: bool) -> Option<File> {
        let mut folder = self.folder();
        for _ in 0..=MOST_PARENT_FOLDERS {
            // All are asked for at once, which spares a walk for each.
            let here: Vec<_> = names.split(' ').filter_map(|name| self.file(&paths::join(&folder, name))).collect();
            if !here.is_empty() || !looks_up || folder == self.place.project || folder == paths::parent(&folder) {
                return here.into_iter().next();
            }
            folder = paths::parent(&folder).to_owned();
        }
        None
    }

    fn on_disk(&mut self, path: &str) -> Option<File> {
        let name = paths::base_name(path);
        // What is found in a script is shown and recorded, so a secret file is never read as one.
        if path.contains(UNKNOWN) || path.starts_with("/dev/") || is_env_file(name) || is_key_name(name) {
            return None;
        }
        let is_new = self.reading.looked_for.insert(path.to_owned());
        if self.reading.looked_for.len() > MOST_FILES {
            self.give_up("it leads to more than 512 files");
            return None;
        }
        let Some(script) = self.facts.scripts.get(path) else {
            self.analysis.needs.push(Need::Script(path.to_owned()));
            return None;
        };
        let length = if let Script::Text(text) = script.as_ref()? { text.len() } else { usize::MAX };
        let is_established = self.is_established(path, length)?;
        self.reading.bytes += if is_new && length != usize::MAX && !is_established { length } else { 0 };
        let why = match script.as_ref()? {
            _ if is_established && length > MOST_ESTABLISHED_BYTES => return None,
            Script::Text(text) if is_established || self.reading.bytes <= MOST_BYTES_IN_ALL => {
                self.fuel += if is_new && !is_established && self.fuel > 0 { 32 * length } else { 0 };
                return Some(File { path: path.into(), text: Arc::clone(text), is_established });
            }
            Script::Text(_) => "its scripts are longer than 4 MiB in all".to_owned(),
            Script::Unread { why, .. } => format!("{} {why}", text::one_line(name, 80)),
        };
        self.analysis.unreadable.get_or_insert(why);
        None
    }

    /// `None` until that is known, for a script that is too long to go through in vain.
    fn is_established(&mut self, path: &str, length: usize) -> Option<bool> {
        self.spend(self.analysis.paths.len());
        let rewrites = |touch: &&PathTouch| touch.usage == Use::Write && touch.manner != Manner::Permissions;
        if self.analysis.paths.iter().filter(rewrites).any(|touch| touch.path == path) && !self.source.is_established {
            return Some(false);
        }
        let in_project = paths::below(path, &self.place.project);
        let is_installed = in_project.unwrap_or(path).split('/').any(|folder| listed(INSTALLED_FOLDERS, folder))
            || (in_project.is_none() && INSTALLED_ROOTS.split(' ').any(|root| paths::below(path, root).is_some()));
        match self.facts.established.get(path) {
            _ if is_installed => Some(true),
            Some(known) => Some(*known),
            None if length > SHORT_BYTES => {
                self.analysis.needs.push(Need::Authorship(path.to_owned()));
                None
            }
            None => {
                self.analysis.scripts_in_doubt.push(path.to_owned());
                Some(false)
            }
        }
    }

    /// Walks what `file` says. `what` names the task or the arguments, and the same is not entered again from inside.
    pub fn inside(&mut self, file: &File, what: &str, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let name = format!("{} {what}", file.path);
        if self.reading.running.contains(&name) {
            if self.in_background {
                self.effect(Effect::ForkBomb);
            }
            return Value::unknown();
        }
        self.reading.running.push(name);
        let File { path, text, is_established } = file.clone();
        let output = self.in_source(Source { path: Some(path), text, has_spans: false, is_established }, walk);
        self.reading.running.pop();
        output
    }

    /// The same for a function, which is judged as a part of the file that defines it.
    pub fn in_source(&mut self, source: Source, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let (fuel, flow, spot) = (self.fuel, self.flow, self.spot.clone());
        let outer = std::mem::replace(&mut self.source, source);
        let starts_established = self.source.is_established && !outer.is_established && fuel > 0;
        if starts_established {
            // All that a typed line may run counts, so a script that it may run is entered for sure.
            self.flow = Flow::default();
            self.fuel = MOST_BYTES_IN_ALL.saturating_sub(self.reading.established_work);
        }
        let given = self.fuel;
        let output = self.deeper(walk);
        if starts_established {
            self.reading.established_work += given.saturating_sub(self.fuel);
            (self.fuel, self.flow) = (fuel, flow);
        }
        (self.source, self.spot) = (outer, spot);
        output
    }

    /// Walks a shell script in this shell, as `source` does.
    pub fn script_file(&mut self, file: &File, input: &Value) -> Value {
        let given = self.arguments.iter().flatten().skip(1).map(|argument| argument.text.as_str());
        self.inside(file, &given.collect::<Vec<_>>().join(" "), |walker| {
            let own_path = walker.scope.get("BASH_SOURCE").cloned();
            walker.scope.set("BASH_SOURCE", Value::of(&*file.path));
            walker.source.has_spans = true;
            let output = walker.until_end_of(Leaving::Function, |it| it.text(&file.text, input));
            own_path.into_iter().for_each(|path| walker.scope.set("BASH_SOURCE", path));
            output
        })
    }

    /// Walks one command of a task, in a shell of its own. `place` is where the file has it.
    pub fn task_line(&mut self, place: Range<usize>, code: &str) -> Value {
        self.move_to(place);
        let input = self.reading.task_input.clone().unwrap_or_else(Value::unknown);
        self.shell(&Value::of(code), &input)
    }
}
