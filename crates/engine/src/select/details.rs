//! The selectors that narrow a rule further. Apart from `projects`, they are only read once the others have matched.

use handrail_analysis::{Checkout, Manner, Need, Operation, PathTouch, Spot, Use, lines};
use handrail_base::budget::Budget;
use handrail_base::glob;
use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;

use super::{Selection, Subject, texts};
use crate::map::{Change, Patterns, Selectors};

/// How many of a line's git commands, files and folders are looked at. A line with more is cannot tell.
const MOST_PLACES: usize = 256;
const TOO_MANY: &str = "the action has too many parts to look at each";
const UNKNOWN_BRANCH: &str = "the branch is not known";

/// Whether a selector matches, or why that cannot be told.
type Match = Result<bool, &'static str>;

/// One that matches settles it, whatever cannot be told about the others.
fn any(matches: impl Iterator<Item = Match>) -> Match {
    let mut so_far = Ok(false);
    for (count, next) in matches.enumerate() {
        match next {
            _ if count == MOST_PLACES => return Err(TOO_MANY),
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(_) => so_far = next,
        }
    }
    so_far
}

impl<'a> Subject<'a> {
    /// As for a project's own maps: the agent works there, or the action reaches into it.
    pub(super) fn is_in_a_project(&self, projects: Patterns, budget: &Budget) -> bool {
        let analysis = &self.part.analysis;
        let folders = [&self.place.project, &self.place.cwd].into_iter().chain(&analysis.folders);
        let places = folders.chain(analysis.paths.iter().map(|touch| &touch.path));
        let real_project = self.facts.real_places.get(&self.place.project).map(String::as_str);
        places.flat_map(|path| self.facts.spellings(path)).chain(real_project).any(|path| {
            glob::listed_by(projects.iter(), path, budget, |pattern, _| self.path_fits(pattern, path, [None; 3], false))
        })
    }

    /// False if the rule does not apply after all.
    pub fn narrow(&self, by: &Selectors, found: &mut Selection<'a>, budget: &Budget) -> bool {
        if !by.changes.is_empty() && found.doubt.is_none() {
            found.paths.retain(|touch| by.changes.iter().any(|change| self.makes(*change, touch)));
            if found.paths.is_empty() {
                return false;
            }
        }
        if !by.adds.is_empty() && !self.adds(&by.adds, found, budget) {
            return false;
        }
        let message = if by.messages.is_empty() { Ok(true) } else { self.has_message(by, found, budget) };
        if message == Ok(false) {
            return false;
        }
        let branch = if by.branches.is_empty() { Ok(true) } else { self.is_on_branch(by, found, budget) };
        found.doubt = found.doubt.or(message.err()).or(branch.err());
        branch != Ok(false)
    }

    fn makes(&self, change: Change, touch: &PathTouch) -> bool {
        // Where the disk was not looked at, as for an example, a file that is written whole is taken to be new.
        let is_written_whole = || match &*self.part.operation {
            Operation::Edit(edit) => edit.content.is_some(),
            _ => touch.manner == Manner::Replaced,
        };
        let names_one_file = !touch.glob && !touch.path.contains(UNKNOWN) && touch.manner != Manner::Permissions;
        let is_new =
            names_one_file && self.facts.paths.get(&touch.path).map_or_else(is_written_whole, |known| known.is_missing);
        match touch.usage {
            Use::Read => false,
            Use::Delete if touch.manner == Manner::Moved => change == Change::Modify,
            Use::Delete => change == Change::Delete,
            Use::Write => change == if is_new { Change::Create } else { Change::Modify },
        }
    }

    /// A line that had the text already may be changed, so there must be more of it afterwards.
    fn adds(&self, wanted: &[String], found: &Selection, budget: &Budget) -> bool {
        let written = || found.paths.iter().filter(|touch| touch.usage == Use::Write);
        let (added, removed) = match &*self.part.operation {
            Operation::Edit(edit) => {
                let Some(touch) = written().next() else { return false };
                let changed = lines::changed(edit, self.facts.text(&touch.path));
                (changed.added, changed.removed)
            }
            Operation::Shell { command } => (self.printed_into_files(command, written().map(|it| &it.at)), Vec::new()),
            _ => return false,
        };
        let count = |lines: &[&str], text| lines.iter().map(|line| texts::count(line, text, budget)).sum::<usize>();
        wanted.iter().any(|text| count(&added, text) > count(&removed, text))
    }

    /// What `echo`, `printf` and here-documents write, if they are what writes at these spots.
    fn printed_into_files<'s>(&'s self, line: &'s str, spots: impl Iterator<Item = &'s Spot>) -> Vec<&'s str> {
        let typed: Vec<_> = spots.flatten().take(MOST_PLACES).map(|step| &step.typed).collect();
        let writes = |at: &Spot| at.as_ref().is_some_and(|step| typed.iter().any(|it| it.range == step.typed.range));
        let mut printed = Vec::new();
        let mut has_document = false;
        for command in self.part.analysis.commands.iter().filter(|command| writes(&command.at)) {
            if listed("echo printf", &command.program) {
                printed.extend(command.args.iter().map(String::as_str));
            }
            has_document |= listed("cat tee", &command.program);
        }
        let starts = typed.iter().filter(|it| has_document && it.text().contains("<<")).map(|it| it.range.start);
        printed.extend(starts.take(8).filter_map(|start| here_document(line.get(start..)?)));
        printed
    }

    /// The git commands that the other selectors picked, or all of them if those name no command.
    fn checkouts<'s>(&'s self, by: &'s Selectors, found: &'s Selection) -> impl Iterator<Item = &'s Checkout> {
        let analysis = &self.part.analysis;
        analysis.checkouts.iter().filter(move |it| {
            let has_effect =
                || analysis.effect_spots.iter().any(|(effect, at)| *at == it.at && found.effects.contains(effect));
            (by.programs.is_empty() || found.commands.iter().any(|command| command.at == it.at))
                && (by.effects.is_empty() || has_effect())
        })
    }

    fn has_message(&self, by: &Selectors, found: &Selection, budget: &Budget) -> Match {
        let says = |message: &str| {
            let message = message.to_lowercase();
            by.messages.iter().any(|text| texts::count(&message, &text.to_lowercase(), budget) > 0)
        };
        // A pull request's title and body are its command's arguments.
        if found.commands.iter().filter(|it| it.program != "git").flat_map(|it| &it.args).any(|arg| says(arg)) {
            return Ok(true);
        }
        let line = match &*self.part.operation {
            Operation::Shell { command } => command.as_str(),
            _ => "",
        };
        any(self.checkouts(by, found).filter_map(|it| it.message.as_ref()).map(|message| {
            let is_written_here =
                |file: &str| self.part.analysis.paths.iter().any(|it| it.path == file && it.usage == Use::Write);
            match message.file.as_deref() {
                _ if says(&message.text) => Ok(true),
                Some(file) if is_written_here(file) => Ok(says(line)),
                Some(file) => self.facts.text(file).map(says).ok_or_else(|| {
                    self.needs.borrow_mut().push(Need::Text(file.to_owned()));
                    "the file with the commit message cannot be read"
                }),
                None if message.text.contains(UNKNOWN) && says(line) => Ok(true),
                None if message.text.trim() == UNKNOWN => Err("the commit message is not known"),
                None => Ok(false),
            }
        }))
    }

    fn is_on_branch(&self, by: &Selectors, found: &Selection, budget: &Budget) -> Match {
        let is_listed = |branch: &str| match branch {
            "*" => Ok(true),
            _ if branch.starts_with("refs/") => Ok(false),
            _ if branch.contains(UNKNOWN) => Err(UNKNOWN_BRANCH),
            _ => Ok(super::listed(by.branches.iter().map(String::as_str), branch, budget)),
        };
        let is_checked_out = |folder: &str| self.branch_in(folder)?.map_or(Ok(false), is_listed);
        let mut checkouts = self.checkouts(by, found).peekable();
        if checkouts.peek().is_some() {
            return any(checkouts.map(|checkout| {
                let is_current =
                    || checkout.switched_to.as_deref().map_or_else(|| is_checked_out(&checkout.folder), is_listed);
                let named =
                    checkout.targets.iter().map(|name| if name == "HEAD" { is_current() } else { is_listed(name) });
                if checkout.targets.is_empty() { is_current() } else { any(named) }
            }));
        }
        // A file that is in no repository is on no branch.
        if by.programs.is_empty() && found.paths.iter().any(|touch| self.facts.paths.contains_key(&touch.path)) {
            return any(found.paths.iter().filter_map(|touch| self.facts.repository(&touch.path)).map(is_checked_out));
        }
        is_checked_out(&self.place.cwd)
    }

    /// `None` outside a branch. If it is not known yet, that is noted as a need.
    pub fn branch_in(&self, folder: &str) -> Result<Option<&'a str>, &'static str> {
        match self.facts.branches.get(folder) {
            Some(branch) if !folder.contains(UNKNOWN) => Ok(branch.as_deref()),
            _ => {
                self.needs.borrow_mut().push(Need::Branch(folder.to_owned()));
                Err(UNKNOWN_BRANCH)
            }
        }
    }
}

/// The lines of the first one in the text.
fn here_document(text: &str) -> Option<&str> {
    let (opening, body) = text.split_once("<<")?.1.split_once('\n')?;
    let end = opening.split(|letter: char| !letter.is_alphanumeric() && letter != '_').find(|word| !word.is_empty())?;
    body.get(..body.split_inclusive('\n').take_while(|line| line.trim() != end).map(str::len).sum())
}
