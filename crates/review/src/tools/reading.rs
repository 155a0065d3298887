//! The tools that show a file's text: `get_source_map`, `get_symbol` and `compare_file`.

use handrail_base::digest;
use handrail_journal::ReviewStep;
use handrail_mcp_tools::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::symbols::{Language, Source, Symbol};
use crate::tools::{Caller, Desk, Result, attempt, parse, parse_current, rules, warning};
use crate::{File, diff, text};

const MOST_SYMBOLS: usize = 1000;
const MOST_ERRORS: usize = 20;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Navigation,
    #[default]
    Selector,
    Detail,
    Full,
}

#[derive(Deserialize, JsonSchema)]
pub struct GetSourceMap {
    /// The file.
    path: String,
    /// `navigation`: an outline. `selector` (the default): keys, hashes and signatures, for editing. `detail`: also
    /// comments, attributes and imports. `full`: also the file's text.
    #[serde(default)]
    mode: Mode,
    /// How many symbols to pass over, for a file with more than one answer contains.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownSymbol {
    name: String,
    kind: &'static str,
    /// 0 at the top of the file.
    depth: usize,
    first_line: usize,
    last_line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hash: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signature: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    /// The comments and attributes above it.
    #[serde(skip_serializing_if = "Option::is_none")]
    preface: Option<String>,
}

impl ShownSymbol {
    fn new(symbol: &Symbol, mode: Mode) -> Self {
        let from = |least: Mode, text: &String| (mode >= least && !text.is_empty()).then(|| text.clone());
        Self {
            name: symbol.name.clone(),
            kind: symbol.kind,
            depth: symbol.depth,
            first_line: symbol.first_line,
            last_line: symbol.last_line,
            key: from(Mode::Selector, &symbol.key),
            hash: from(Mode::Selector, &symbol.hash),
            signature: from(Mode::Selector, &symbol.signature),
            parent: symbol.parent.as_ref().and_then(|parent| from(Mode::Detail, parent)),
            preface: from(Mode::Detail, &symbol.preface),
        }
    }

    pub fn for_editing(symbol: &Symbol) -> Self {
        Self::new(symbol, Mode::Selector)
    }
}

/// What every reading says about its file.
#[derive(Serialize, JsonSchema)]
pub struct About {
    path: String,
    /// Whether this is your candidate, and not the source.
    is_candidate: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    /// A rule's note to act on.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

/// A rule may make the read wait for a person, so the file is opened afterwards.
fn open_to_read(caller: &Caller, path: &str) -> Result<(File, About)> {
    let target = caller.here.root.locate(path)?;
    let note = rules::check_read(caller, &target)?;
    let file = File::open(target)?;
    let about =
        About { path: file.target.path.clone(), is_candidate: file.record.is_some(), warning: warning(&file), note };
    Ok((file, about))
}

#[derive(Serialize, JsonSchema)]
pub struct SourceMap {
    #[serde(flatten)]
    about: About,
    file_hash: String,
    /// How the file is saved. It stays so, and you read and write plain text.
    encoding: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<&'static str>,
    /// False for a file with no symbols, which only submit_file can change, and whose syntax is not checked.
    validated: bool,
    symbols: Vec<ShownSymbol>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more_symbols: Option<usize>,
    /// Those that the file has already. Symbols near them may be missing.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    syntax_errors: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    imports: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<String>,
}

impl Tool<Desk> for GetSourceMap {
    const NAME: &str = "get_source_map";
    const TITLE: &str = "Map a file";
    const DESCRIPTION: &str =
        "List a file's symbols, with the keys and hashes that edits need. Use `full` mode to read a whole file.";
    type Output = SourceMap;

    fn run(self, caller: &Caller) -> handrail_mcp_tools::Result<SourceMap> {
        attempt(caller, Self::NAME, &self.path, |_| {
            let (file, about) = open_to_read(caller, &self.path)?;
            let bytes = file.current()?.ok_or_else(|| crate::Error::NoSuchFile(about.path.clone()))?;
            let content = file.decode(Some(&bytes))?;
            let source = parse(&file, &content)?;
            file.journal(file.step(Self::NAME, caller.agent))?;
            if !about.is_candidate {
                caller.here.last_read().insert(about.path.clone(), digest::of_bytes(&bytes));
            }
            let mut symbols = source.iter().flat_map(Source::symbols).skip(self.offset);
            let errors = source.iter().flat_map(Source::syntax_errors).take(MOST_ERRORS);
            let imports = source.as_ref().filter(|_| self.mode >= Mode::Detail).map(Source::imports);
            Ok(SourceMap {
                file_hash: digest::of_bytes(&bytes),
                encoding: text::describe(&bytes).unwrap_or_default(),
                language: Language::of(&about.path).map(|language| language.name),
                validated: source.is_some(),
                symbols: symbols.by_ref().take(MOST_SYMBOLS).map(|it| ShownSymbol::new(it, self.mode)).collect(),
                more_symbols: Some(symbols.count()).filter(|more| *more > 0),
                syntax_errors: errors.map(|error| error.to_string()).collect(),
                imports: imports.map(|imports| imports.into_iter().map(|import| import.text).collect()),
                content: (self.mode == Mode::Full).then_some(content),
                about,
            })
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetSymbol {
    /// The file.
    path: String,
    /// The symbol's key from get_source_map, or an end of it that fits no other symbol.
    #[serde(alias = "key")]
    symbol: String,
}

#[derive(Serialize, JsonSchema)]
pub struct WholeSymbol {
    #[serde(flatten)]
    about: About,
    #[serde(flatten)]
    symbol: ShownSymbol,
    content: String,
}

impl Tool<Desk> for GetSymbol {
    const NAME: &str = "get_symbol";
    const TITLE: &str = "Read a symbol";
    const DESCRIPTION: &str =
        "Get one symbol's text, with its comments and attributes, and the hash that editing it needs.";
    type Output = WholeSymbol;

    fn run(self, caller: &Caller) -> handrail_mcp_tools::Result<WholeSymbol> {
        attempt(caller, Self::NAME, &self.path, |_| {
            let (file, about) = open_to_read(caller, &self.path)?;
            let (_, source) = parse_current(&file)?;
            let symbol = source.find(&self.symbol)?;
            file.journal(ReviewStep { note: Some(symbol.key.clone()), ..file.step(Self::NAME, caller.agent) })?;
            Ok(WholeSymbol {
                about,
                symbol: ShownSymbol::for_editing(symbol),
                content: source.text_of(symbol).to_owned(),
            })
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CompareFile {
    /// The file.
    path: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Compared {
    #[serde(flatten)]
    about: About,
    /// From the source to the working copy. Empty if they are the same.
    diff: String,
    /// The working copy was missing. Edits that had not been staged are lost.
    rebuilt: bool,
    /// The file is dirty-unexpected. Only refresh_file ends that.
    blocked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_hash: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    candidate_hash: Option<String>,
}

impl Tool<Desk> for CompareFile {
    const NAME: &str = "compare_file";
    const TITLE: &str = "Compare with the source";
    const DESCRIPTION: &str = "Show how your working copy differs from the source as it is now. It rebuilds a missing working copy, and never lifts a block.";
    type Output = Compared;

    fn run(self, caller: &Caller) -> handrail_mcp_tools::Result<Compared> {
        attempt(caller, Self::NAME, &self.path, |_| {
            let (mut file, about) = open_to_read(caller, &self.path)?;
            let found = file.compare(caller.agent)?;
            let (source, working) = (found.source.as_deref(), found.working.as_deref());
            source.or(working).ok_or_else(|| crate::Error::NoSuchFile(about.path.clone()))?;
            Ok(Compared {
                about,
                diff: diff::unified(&file.decode(source)?, &file.decode(working.or(source))?).text,
                rebuilt: found.was_rebuilt,
                blocked: file.block().is_some(),
                source_hash: source.map(digest::of_bytes),
                candidate_hash: working.map(digest::of_bytes),
            })
        })
    }
}
