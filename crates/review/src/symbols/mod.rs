//! Finds, replaces, adds and removes the symbols and imports of a source file.
//!
//! Text in, text out, with `\n` for line ends. Keeping a file's encoding is the caller's job.

mod edit;
mod gaps;
mod imports;
mod languages;
mod layout;
mod names;
mod outline;
mod syntax;
#[cfg(test)]
mod tests;

pub use edit::Position;
pub use imports::Import;
pub use languages::{LANGUAGES, Language};
pub use outline::Symbol;
pub use syntax::SyntaxError;
use tree_sitter::Tree;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the file cannot be parsed: {0}")]
    Unparsed(String),
    #[error("no symbol has the key `{key}`{}", .closest.as_ref().map(|it| format!(". The closest is `{it}`")).unwrap_or_default())]
    NoSuchSymbol { key: String, closest: Option<String> },
    #[error("`{key}` matches several symbols. Give one of these keys: {}", .keys.join(", "))]
    Ambiguous { key: String, keys: Vec<String> },
    #[error("the hash of `{0}` is stale: the symbol has changed since it was read. Read it again with get_symbol")]
    Stale(String),
    #[error("this edit adds a syntax error: {}", .0.iter().take(5).map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    Syntax(Vec<SyntaxError>),
    #[error("the content is not a declaration that is valid there. Send the whole declaration, with its signature")]
    NotADeclaration,
    #[error("`{0}` exists already. Change it with submit_symbol")]
    Exists(String),
    #[error("nothing can be added inside `{0}`. Replace the whole of it with submit_symbol")]
    NotAContainer(String),
    #[error("`{0}` is not one import")]
    NotAnImport(String),
    #[error("the file has no import `{wanted}`. It has: {}", if .present.is_empty() { "none".to_owned() } else { .present.join(" ") })]
    NoSuchImport { wanted: String, present: Vec<String> },
}

/// A parsed file. Each edit gives the file as it would be, and refuses what adds a syntax error.
pub struct Source {
    language: &'static Language,
    text: String,
    tree: Tree,
    symbols: Vec<Symbol>,
}

impl Source {
    pub fn parse(language: &'static Language, text: String) -> Result<Self> {
        let tree = syntax::parse(language, &text)?;
        Ok(Self { symbols: outline::symbols(language, tree.root_node(), &text), language, text, tree })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// In the order of the file, each before those inside it.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    pub fn syntax_errors(&self) -> Vec<SyntaxError> {
        syntax::errors(self.language, &self.tree, &self.text)
    }

    /// Grammars lag their languages, so an error that the file already had is not blamed on the new text.
    pub fn replace_all(&self, text: String) -> Result<Self> {
        Self::parse(self.language, text).and_then(|edited| self.admit(edited))
    }

    fn admit(&self, edited: Self) -> Result<Self> {
        let added = syntax::added(self.syntax_errors(), edited.syntax_errors());
        if added.is_empty() { Ok(edited) } else { Err(Error::Syntax(added)) }
    }
}

/// Empty for a range that is not in the text.
fn part(text: &str, range: impl std::slice::SliceIndex<str, Output = str>) -> &str {
    text.get(range).unwrap_or_default()
}
