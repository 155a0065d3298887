//! Writes down what the walk finds: paths, hosts, effects and variables.

use std::sync::Arc;

use handrail_base::paths;
use handrail_base::paths::UNKNOWN;
use handrail_base::secret_files::is_env_file;
use handrail_base::text::listed;

use super::scope::FOLDER;
use super::syntax::{Dialect, Piece};
use super::value::{Origin, Value};
use super::walk::Walker;
use super::{planted, programs};
use crate::effects::Effect;
use crate::stakes::{AtStake, Stake};
use crate::{Analysis, Command, HostTouch, Manner, PathTouch, Site, Use};

const NOT_FILES: &str = "/dev/null /dev/stdout /dev/stderr /dev/stdin /dev/tty /dev/zero /dev/random /dev/urandom";
/// Variables whose value other programs run as a command.
const COMMAND_VARIABLES: &str = "PAGER GIT_PAGER MANPAGER GH_PAGER AWS_PAGER EDITOR VISUAL GIT_EDITOR \
    GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_SSH GIT_EXTERNAL_DIFF GIT_ASKPASS SSH_ASKPASS PROMPT_COMMAND LESSOPEN";
/// Variables that make a reading program run other code.
const LOADING_VARIABLES: &str = "PATH BASH_ENV ENV LD_PRELOAD LD_LIBRARY_PATH LD_AUDIT DYLD_INSERT_LIBRARIES \
    NODE_OPTIONS GIT_EXEC_PATH GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS GIT_CONFIG_GLOBAL GIT_TRACE RIPGREP_CONFIG_PATH";
const MAX_LINKS: usize = 32;
/// No system enters a folder with a longer path.
const MAX_FOLDER_BYTES: usize = 4096;

/// A path is gone through many times after the walk, so one that is longer than real ones are is charged for that.
fn cost_of(path: &str) -> usize {
    16 + path.len() + 16 * path.len().saturating_sub(256)
}

/// How much had been found at some point of the walk.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub commands: usize,
    pub paths: usize,
    pub hosts: usize,
}

impl Walker<'_> {
    /// The command is not certain to leave everything as it was.
    pub fn changes(&mut self) {
        self.analysis.read_only = false;
    }

    /// The same, where any command in the line could be the one that changes something.
    pub fn casts_doubt(&mut self) {
        self.changes();
        self.all_in_doubt |= !self.source.is_script();
    }

    /// Also says whether the walk, taken by itself, only reads.
    pub fn apart<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = std::mem::replace(&mut self.analysis.read_only, true);
        let (output, read_only) = (walk(self), self.analysis.read_only);
        self.analysis.read_only &= outer;
        (output, read_only)
    }

    /// Lists a command, and credits it with all that the walk finds.
    pub fn command(&mut self, program: &str, args: &[Value], walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let (start, fed_from, is_listed) = (self.tally(), self.pipeline_start, !self.is_muted());
        let outer = self.spot.clone();
        self.commands_met += 1;
        Arc::make_mut(self.spot.get_or_insert_default()).number = self.commands_met;
        if is_listed {
            let (args, at) = (args.iter().map(|arg| arg.text.clone()).collect(), self.spot.clone());
            self.analysis.commands.push(Command { program: program.to_owned(), args, at, ..Command::default() });
        }
        let (output, read_only) = self.apart(walk);
        self.spot = outer;
        if !read_only {
            self.earlier.note_program(program, args);
        }
        let end = self.tally();
        if let Some(command) = self.analysis.commands.get_mut(start.commands).filter(|_| is_listed) {
            command.read_only = read_only;
            command.runs = start.commands + 1..end.commands;
            (command.paths, command.hosts) = (fed_from.paths..end.paths, fed_from.hosts..end.hosts);
        }
        self.analysis.hosts.iter_mut().skip(start.hosts).for_each(|host| host.only_read |= read_only);
        output
    }

    /// Notes where the program of the newest command is.
    pub fn found_at(&mut self, path: &str) {
        let path = self.resolve(path);
        self.spend(path.len());
        if !self.is_muted() {
            self.analysis.commands.last_mut().into_iter().for_each(|command| command.path = Some(path.clone()));
        }
    }

    /// Credits a redirection, which began at `start`, to each command that has run under it since.
    pub fn redirected(&mut self, start: Tally, read_only: bool) {
        for command in self.analysis.commands.iter_mut().skip(start.commands) {
            command.read_only &= read_only;
            command.paths.start = command.paths.start.min(start.paths);
            command.hosts.start = command.hosts.start.min(start.hosts);
        }
        self.analysis.hosts.iter_mut().skip(start.hosts).for_each(|host| host.only_read &= read_only);
    }

    pub fn tally(&self) -> Tally {
        let found = &self.analysis;
        Tally { commands: found.commands.len(), paths: found.paths.len(), hosts: found.hosts.len() }
    }

    pub fn effect(&mut self, effect: Effect) {
        self.analysis.read_only &= effect.only_reads();
        if self.is_muted() {
            return;
        }
        if !self.analysis.effects.contains(&effect) {
            self.analysis.effects.push(effect);
        }
        self.analysis.effect_spots.push((effect, self.spot.clone()));
    }

    pub fn stake(&mut self, what: AtStake) {
        if !self.is_muted() {
            self.analysis.stakes.push(Stake { at: self.spot.clone(), what });
        }
    }

    pub fn host(&mut self, address: &str) {
        if !self.is_muted() {
            let touch = HostTouch::of(address, address.contains("://"));
            self.analysis.hosts.extend(touch.map(|touch| HostTouch { at: self.spot.clone(), ..touch }));
        }
    }

    /// The same as [`Self::assign`], for a variable that programs get too.
    pub fn assign_exported(&mut self, setting: &Value) {
        self.assign(setting);
        self.scope.export(setting.text.split('=').next().unwrap_or_default());
    }

    /// Takes `NAME=value` or `NAME+=value`.
    pub fn assign(&mut self, setting: &Value) {
        let Some((name, text)) = setting.text.split_once('=') else { return };
        let mut value = setting.with(text);
        if listed(LOADING_VARIABLES, name) {
            self.casts_doubt();
        } else if listed(COMMAND_VARIABLES, name) && !text.is_empty() {
            self.shell(&value, &Value::unknown());
        }
        let base = name.split(['+', '[']).next().unwrap_or(name);
        if base != name {
            let before = self.scope.get(base).cloned().unwrap_or_default();
            let is_list = name.contains('[') || before.text.contains('\0') || paths::is_absolute(text);
            value = Value::joined([&before, &value], if is_list { "\0" } else { "" });
            self.spend(value.text.len());
        }
        if base != FOLDER {
            self.scope.set(base, value);
        }
    }

    pub fn folder(&self) -> String {
        if self.source.is_established && self.scope.is_unsure(FOLDER) {
            return format!("/{UNKNOWN}");
        }
        self.scope.get(FOLDER).map(|folder| folder.text.clone()).unwrap_or_default()
    }

    pub fn enter(&mut self, folder: &Value) {
        let (from, to) = (self.folder(), self.resolve(&folder.text));
        self.spend(from.len() + cost_of(&to));
        self.scope.set("OLDPWD", Value::of(from));
        // One folder of those that a pattern matches is not all of them.
        let to = if to.len() > MAX_FOLDER_BYTES {
            format!("/{UNKNOWN}")
        } else if folder.marks.glob {
            to.replace('*', UNKNOWN)
        } else {
            to
        };
        let to = self.through_links(to, true);
        if self.site == Site::Here && !self.is_muted() {
            self.analysis.folders.push(to.clone());
        }
        self.scope.set(FOLDER, Value::of(to));
    }

    pub fn resolve(&self, text: &str) -> String {
        let windows = self.dialect == Dialect::Windows;
        // Git Bash takes a backslash for a separator too.
        let has_backslashes = windows || (self.site == Site::Here && paths::is_on_windows(&self.place.cwd));
        let may_be_unix = text.starts_with("/dev/") || !(windows || text.starts_with('\\'));
        let mut text = if has_backslashes { text.replace('\\', "/") } else { text.to_owned() };
        if windows && let Some(rest) = text.strip_prefix('~') {
            text = format!("{}{rest}", self.place.home);
        }
        if text.starts_with(UNKNOWN) {
            text.insert(0, '/');
        } else if windows && text.len() == 2 && text.ends_with(':') {
            text.push('/');
        }
        if !paths::is_absolute(&text) {
            text = format!("{}/{text}", self.folder());
        }
        // On Windows, `/dev/null` is no file on the working folder's drive.
        let is_on_no_drive = may_be_unix && paths::is_unix_only(&text);
        let base = if self.site == Site::Here && !is_on_no_drive { &self.place.cwd } else { "/" };
        // Nothing is known about the parent of an unknown folder either.
        let known_from = text.rfind(UNKNOWN).and_then(|at| Some(at + text.get(at..)?.find('/')?));
        match known_from.and_then(|at| text.split_at_checked(at)) {
            Some((head, tail)) => {
                let tail = paths::join("/", tail);
                format!("{}{}", paths::join(base, head), tail.trim_end_matches('/'))
            }
            None => paths::join(base, &text),
        }
    }

    pub fn is_temporary(&self, file: &str) -> bool {
        let path = self.resolve(file);
        paths::is_temporary(&path)
            && [&self.place.home, &self.place.project].iter().all(|own| paths::below(&path, own).is_none())
    }

    pub fn link(&mut self, path: String, target: String) {
        if self.links.len() < MAX_LINKS {
            self.links.push((path, target));
        }
    }

    pub fn through_links(&self, path: String, follows_last: bool) -> String {
        self.links.iter().rev().fold(path, |path, (link, target)| match paths::below(&path, link) {
            Some(rest) if follows_last || !rest.is_empty() => paths::join(target, rest),
            _ => path,
        })
    }

    pub fn touch(&mut self, file: &Value, usage: Use, manner: Manner) {
        self.touch_tree(file, usage, manner, false);
    }

    pub fn touch_tree(&mut self, file: &Value, usage: Use, manner: Manner, recursive: bool) {
        let text = file.text.as_str();
        if self.fuel == 0
            || matches!(text, "" | "-")
            || (self.dialect == Dialect::Windows && text.eq_ignore_ascii_case("nul"))
        {
            return;
        }
        if let Some(address) = text.strip_prefix("/dev/tcp/").or(text.strip_prefix("/dev/udp/")) {
            self.host(address);
            self.has_socket = true;
            return self.changes();
        }
        let written = self.resolve(text);
        if (usage != Use::Delete && listed(NOT_FILES, &written)) || written.starts_with("/dev/fd/") {
            return;
        }
        self.analysis.read_only &= usage == Use::Read;
        if usage != Use::Read && manner != Manner::Permissions {
            self.dummies.remove(&written);
            self.earlier.changed_files |= usage == Use::Write && manner != Manner::Restored && !self.is_temporary(text);
        }
        if self.is_muted() {
            return;
        }
        if let Some(ignored) = file.marks.untracked.filter(|_| usage == Use::Delete && manner != Manner::Moved) {
            return programs::remove_untracked(self, ignored);
        }
        let may_be_root = recursive && file.marks.unset && listed("…/ …/* /… /…/ /…/* ./…/*", text);
        if usage == Use::Delete && may_be_root && (!self.source.is_established || self.uses_forgotten_variable()) {
            self.effect(Effect::DeleteUnsetVariable);
        }
        let follows_link = usage != Use::Delete || text.ends_with('/') || text.ends_with("/.");
        let path = self.through_links(written.clone(), follows_link || self.site == Site::Container);
        let site = if path == written { self.site } else { Site::Here };
        let glob = file.marks.glob && path.contains(['*', '?', '[']);
        let is_shown = usage == Use::Read && matches!(manner, Manner::Plain | Manner::Searched);
        let manner = match manner {
            _ if usage == Use::Read && self.dummies.contains(&path) => Manner::Listed,
            // What a project's own script reads into a variable is for its own use.
            _ if is_shown && self.capturing && self.source.is_established => Manner::Loaded,
            _ => manner,
        };
        if self.spend(cost_of(&path)) {
            let at = self.spot.clone();
            self.analysis.paths.push(PathTouch { path, usage, recursive, manner, glob, follows_link, site, at });
        }
    }

    /// Says what became of the files that were read since `first`.
    pub fn reads_become(&mut self, first: usize, manner: Manner) {
        let (reads, mut loaded) = (self.analysis.paths.iter_mut().skip(first), Vec::new());
        for touch in
            reads.filter(|touch| touch.usage == Use::Read && matches!(touch.manner, Manner::Plain | Manner::Searched))
        {
            touch.manner = manner;
            if manner == Manner::Loaded && is_env_file(paths::base_name(&touch.path)) {
                loaded.push(touch.path.clone());
            }
        }
        loaded.iter().for_each(|path| self.load_env_file(path));
    }

    fn load_env_file(&mut self, path: &str) {
        self.loaded_secrets = true;
        let name = paths::below(path, &self.place.project).unwrap_or(paths::base_name(path));
        programs::takes_settings_from(self, name);
    }

    /// True of `while read line; do export "$line"; done`, which does what `source` does.
    pub fn only_exported_since(&self, first: usize) -> bool {
        let commands = self.analysis.commands.get(first..).unwrap_or_default();
        let exports =
            |it: &Command| listed("export declare", &it.program) && it.args.iter().any(|arg| !arg.starts_with('-'));
        commands.iter().any(exports)
            && commands.iter().all(|it| exports(it) || listed("read [ test continue break true : eval", &it.program))
    }

    /// Expands `NAME=value`. `KEY=$(grep KEY .env)` takes in part of what `source .env` would, and shows nothing yet.
    pub fn setting(&mut self, word: &[Piece]) -> Value {
        let first = self.analysis.paths.len();
        let (mut setting, mut loaded) = (self.single(word), None);
        let from_env_file = |touch: &&mut PathTouch| is_env_file(paths::base_name(&touch.path));
        for touch in self.analysis.paths.iter_mut().skip(first).filter(from_env_file) {
            setting.marks.secret |=
                touch.usage == Use::Read && matches!(touch.manner, Manner::Plain | Manner::Searched);
            if touch.manner == Manner::Searched {
                (touch.manner, loaded) = (Manner::Loaded, Some(touch.path.clone()));
            }
        }
        loaded.inspect(|path| self.load_env_file(path));
        setting
    }

    /// Prints every variable.
    pub fn environment(&mut self) -> Value {
        if self.loaded_secrets && !self.capturing {
            self.effect(Effect::SecretPrint);
        }
        Value::from_origin(Origin::Environment)
    }

    /// Reads a file, and gives what is known of its text.
    pub fn read(&mut self, file: &Value) -> Value {
        self.touch(file, Use::Read, Manner::Plain);
        self.contents(file)
    }

    pub fn contents(&mut self, file: &Value) -> Value {
        if file.text.starts_with("/dev/tcp/") {
            return Value::from_origin(Origin::Download);
        }
        let path = self.through_links(self.resolve(&file.text), true);
        match self.files.get(&path).cloned() {
            _ if !self.spend(path.len()) => Value::unknown(),
            Some(known) if self.spend(known.text.len()) => known,
            None if self.site == Site::Here && !file.marks.glob => self.text_on_disk(path),
            _ => Value::unknown(),
        }
    }

    /// Notes what the command puts in a file.
    pub fn remember(&mut self, path: &str, text: &Value, append: bool) {
        if !self.spend(text.text.len()) || listed(NOT_FILES, path) {
            return;
        }
        planted::in_file(self, path, text);
        let mut whole = Value::default();
        if append {
            whole = self.files.remove(path).unwrap_or_else(|| {
                let present = self.text_on_disk(path.to_owned());
                // A download stays in front, where whatever runs the file looks for it.
                if text.hidden_origin().is_some() { present.with("") } else { present.with(format!("{UNKNOWN}\n")) }
            });
        } else if text.is_known() && !text.marks.secret && self.flow.is_sure() {
            self.dummies.insert(path.to_owned());
        }
        whole.append(text);
        self.files.insert(path.to_owned(), whole);
    }

    /// Walks what may not run as a command at all, and forgets what it found unless `keeps` that. It tells which it did.
    pub fn trial(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Value,
        keeps: impl FnOnce(&Self, &Analysis) -> bool,
    ) -> (Value, bool) {
        let (start, links) = (self.tally(), self.links.len());
        let Analysis { folders, effect_spots, stakes, .. } = &self.analysis;
        let (folders, spots, stakes) = (folders.len(), effect_spots.len(), stakes.len());
        let earlier_effects = std::mem::take(&mut self.analysis.effects);
        let outer = (self.all_in_doubt, self.saw_windows);
        let was_trying = std::mem::replace(&mut self.is_trying, true);
        let output = self.subshell(walk);
        self.is_trying = was_trying;

        let found = Analysis {
            effects: std::mem::replace(&mut self.analysis.effects, earlier_effects),
            paths: self.analysis.paths.get(start.paths..).unwrap_or_default().to_vec(),
            ..Analysis::default()
        };
        let is_kept = keeps(self, &found);
        let analysis = &mut self.analysis;
        if is_kept {
            let new: Vec<_> = found.effects.into_iter().filter(|effect| !analysis.effects.contains(effect)).collect();
            analysis.effects.extend(new);
        } else {
            analysis.commands.truncate(start.commands);
            analysis.paths.truncate(start.paths);
            analysis.hosts.truncate(start.hosts);
            analysis.folders.truncate(folders);
            analysis.effect_spots.truncate(spots);
            analysis.stakes.truncate(stakes);
            self.links.truncate(links);
            (self.all_in_doubt, self.saw_windows) = outer;
        }
        (output, is_kept)
    }

    /// Walks commands that run on another machine or in a container.
    pub fn elsewhere(&mut self, site: Site, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let outer = (std::mem::replace(&mut self.site, site), std::mem::replace(&mut self.has_hidden_variables, true));
        let output = self.subshell(|walker| {
            let home = "/home/remote";
            walker.scope.set("HOME", Value::of(home));
            walker.scope.set(FOLDER, Value::of(if site == Site::Host { home } else { "/…" }));
            walk(walker)
        });
        (self.site, self.has_hidden_variables) = outer;
        output
    }
}
