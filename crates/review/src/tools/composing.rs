//! The tools that change the working copy. None touches the source.

use handrail_base::digest;
use handrail_journal::ReviewStep;
use handrail_mcp_tools::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::symbols::{Position, Source, Symbol};
use crate::tools::reading::ShownSymbol;
use crate::tools::{Caller, Desk, Error, Result, attempt, parse, parse_current, warning};
use crate::{File, text};

type Reply = handrail_mcp_tools::Result<Composed>;

#[derive(Serialize, JsonSchema)]
pub struct Composed {
    path: String,
    /// False if the working copy contained this already.
    changed: bool,
    /// Whether the syntax was checked.
    validated: bool,
    candidate_hash: String,
    /// Those that you submitted, with their new hashes.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    symbols: Vec<ShownSymbol>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

fn keep(desk: &Desk, file: &mut File, from: Option<&[u8]>, new: &str, step: ReviewStep) -> Result<Composed> {
    let changed = from.is_none() || file.decode(from)? != text::plain(new);
    let candidate_hash = match from {
        Some(same) if !changed => digest::of_bytes(same),
        _ => file.compose(from, new, step)?,
    };
    desk.last_read().remove(&file.target.path);
    let (path, symbols) = (file.target.path.clone(), Vec::new());
    let validated = crate::symbols::Language::of(&path).is_some();
    Ok(Composed { path, changed, validated, candidate_hash, symbols, warning: warning(file) })
}

/// `change` gives the file as it would be, if that is any different, and the symbols that it has put there.
fn edit(
    caller: &Caller,
    (tool, path, note): (&str, &str, &str),
    change: impl FnOnce(&Source) -> Result<(Option<Source>, Vec<Symbol>)>,
) -> Reply {
    attempt(caller, tool, path, |desk| {
        let mut file = desk.open(path)?;
        let (bytes, source) = parse_current(&file)?;
        let (edited, symbols) = change(&source)?;
        let note = Some(symbols.first().map_or(note, |symbol| &symbol.key).to_owned());
        let step = ReviewStep { note, ..file.step(tool, caller.agent) };
        let composed = keep(desk, &mut file, Some(&bytes), edited.as_ref().unwrap_or(&source).text(), step)?;
        Ok(Composed { symbols: symbols.iter().map(ShownSymbol::for_editing).collect(), ..composed })
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct SubmitFile {
    /// The file, which need not exist.
    path: String,
    /// All of its new text.
    content: String,
}

impl Tool<Desk> for SubmitFile {
    const NAME: &str = "submit_file";
    const TITLE: &str = "Compose a whole file";
    const DESCRIPTION: &str =
        "Make this text the file's working candidate. Use it for new files, and for files that have no symbols.";
    const READ_ONLY: bool = false;
    type Output = Composed;

    fn run(self, caller: &Caller) -> Reply {
        attempt(caller, Self::NAME, &self.path, |desk| {
            let mut file = desk.open(&self.path)?;
            let current = file.current()?;
            let read = desk.last_read().get(&file.target.path).cloned().filter(|_| file.record.is_none());
            if read.zip(current.as_deref()).is_some_and(|(read, source)| read != digest::of_bytes(source)) {
                return Err(Error::ReadEarlier(file.target.path.clone()));
            }
            // First, since what cannot be saved need not be parsed.
            text::encode(None, &self.content)
                .map_err(|fault| crate::Error::BadText { path: self.path.clone(), fault })?;
            if let Some(source) = parse(&file, &file.decode(current.as_deref())?)? {
                source.replace_all(text::plain(&self.content))?;
            }
            let step = file.step(Self::NAME, caller.agent);
            keep(desk, &mut file, current.as_deref(), &self.content, step)
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SubmitSymbol {
    /// The file.
    path: String,
    /// The symbol's key.
    #[serde(alias = "key")]
    symbol: String,
    /// Its hash, as you last read it.
    hash: String,
    /// The whole new declaration. Comments and attributes above the old one go, unless you repeat them.
    content: String,
}

impl Tool<Desk> for SubmitSymbol {
    const NAME: &str = "submit_symbol";
    const TITLE: &str = "Replace a symbol";
    const DESCRIPTION: &str = "Replace one symbol in the working candidate. The indentation is fitted to its place.";
    const READ_ONLY: bool = false;
    type Output = Composed;

    fn run(self, caller: &Caller) -> Reply {
        edit(caller, (Self::NAME, &self.path, &self.symbol), |source| {
            let (edited, symbols) = source.replace_symbol(&self.symbol, &self.hash, &text::plain(&self.content))?;
            Ok((Some(edited), symbols))
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AddSymbol {
    /// The file.
    path: String,
    /// The whole declaration.
    content: String,
    /// The key of a class, namespace, impl or the like, to add it as the last member.
    parent: Option<String>,
    /// The key of a symbol, to add it right below that one.
    after: Option<String>,
}

impl Tool<Desk> for AddSymbol {
    const NAME: &str = "add_symbol";
    const TITLE: &str = "Add a symbol";
    const DESCRIPTION: &str =
        "Add a declaration to the working candidate: inside `parent`, below `after`, or else at the end of the file.";
    const READ_ONLY: bool = false;
    type Output = Composed;

    fn run(self, caller: &Caller) -> Reply {
        edit(caller, (Self::NAME, &self.path, ""), |source| {
            // Some models fill in every optional argument.
            let [parent, after] =
                [&self.parent, &self.after].map(|key| key.as_deref().filter(|it| !it.trim().is_empty()));
            let position = match (parent, after) {
                (Some(parent), Some(after))
                    if source.find(after)?.parent.as_ref() != Some(&source.find(parent)?.key) =>
                {
                    return Err(Error::Arguments("`after` is not a member of `parent`"));
                }
                (_, Some(after)) => Position::After(after),
                (Some(parent), None) => Position::Inside(parent),
                (None, None) => Position::EndOfFile,
            };
            let (edited, symbols) = source.add_symbol(position, &text::plain(&self.content))?;
            Ok((Some(edited), symbols))
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RemoveSymbol {
    /// The file.
    path: String,
    /// The symbol's key.
    #[serde(alias = "key")]
    symbol: String,
    /// Its hash, as you last read it.
    hash: String,
}

impl Tool<Desk> for RemoveSymbol {
    const NAME: &str = "remove_symbol";
    const TITLE: &str = "Remove a symbol";
    const DESCRIPTION: &str = "Remove one symbol from the working candidate, with its comments and attributes.";
    const READ_ONLY: bool = false;
    type Output = Composed;

    fn run(self, caller: &Caller) -> Reply {
        edit(caller, (Self::NAME, &self.path, &self.symbol), |source| {
            Ok((Some(source.remove_symbol(&self.symbol, &self.hash)?), Vec::new()))
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AddImport {
    /// The file.
    path: String,
    /// A whole statement, or a bare name such as `System.Linq`, `std::fmt` or `net/http`.
    import: String,
}

impl Tool<Desk> for AddImport {
    const NAME: &str = "add_import";
    const TITLE: &str = "Add an import";
    const DESCRIPTION: &str =
        "Add an import (a `using` in C#, a `use` in Rust) to the working candidate, unless it has that one.";
    const READ_ONLY: bool = false;
    type Output = Composed;

    fn run(self, caller: &Caller) -> Reply {
        edit(caller, (Self::NAME, &self.path, &self.import), |source| {
            Ok((source.add_import(&text::plain(&self.import))?, Vec::new()))
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RemoveImport {
    /// The file.
    path: String,
    /// The whole statement, or the bare name that it imports.
    import: String,
}

impl Tool<Desk> for RemoveImport {
    const NAME: &str = "remove_import";
    const TITLE: &str = "Remove an import";
    const DESCRIPTION: &str = "Remove a whole import statement from the working candidate.";
    const READ_ONLY: bool = false;
    type Output = Composed;

    fn run(self, caller: &Caller) -> Reply {
        edit(caller, (Self::NAME, &self.path, &self.import), |source| {
            Ok((Some(source.remove_import(&self.import)?), Vec::new()))
        })
    }
}
