//! Shell text as a tree. The reader makes one pass and never fails: what is malformed is marked, and reading goes on.

mod commands;
mod methods;
mod words;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub use words::unescape;

pub const MAX_DEPTH: usize = 32;
/// A word takes some hundred bytes of memory, however short it is.
const MAX_WORDS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Posix,
    /// PowerShell and cmd: a backslash is a letter, and brackets inside a command contain further commands.
    Windows,
}

pub type Script = Vec<Pipeline>;

#[derive(Default)]
pub struct Pipeline {
    pub stages: Vec<Stage>,
    pub follows: Joint,
    pub negated: bool,
    pub background: bool,
    /// Where it is in the text that was read. `None` inside backticks or a here-document.
    pub span: Option<Range<usize>>,
}

/// What stands between a pipeline and the one before.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Joint {
    #[default]
    Sequence,
    And,
    Or,
}

pub struct Stage {
    pub node: Node,
    pub redirects: Vec<Redirect>,
}

pub enum Node {
    Simple(Vec<Word>),
    Group(Script),
    Subshell(Script),
    /// Each condition is followed by its body. A last script by itself is the `else`.
    If(Vec<Script>),
    Case {
        subject: Word,
        arms: Vec<Arm>,
    },
    While {
        condition: Script,
        body: Script,
        is_until: bool,
    },
    For {
        name: String,
        values: Vec<Word>,
        body: Script,
    },
    Function {
        name: String,
        body: Rc<Stage>,
    },
    /// `[[ … ]]`. Each sign of an operator such as `&&` is a word.
    Test(Vec<Word>),
    /// Words that are expanded but not run, as in `(( … ))`.
    Expansions(Vec<Word>),
}

pub struct Arm {
    pub patterns: Vec<Word>,
    pub body: Script,
    pub falls_through: bool,
}

pub enum Redirect {
    From(Word),
    To {
        target: Word,
        append: bool,
        stdout: bool,
    },
    /// A here-document or here-string. A document's body is filled in when its line ends.
    Text(Rc<OnceCell<Word>>),
}

pub type Word = Vec<Piece>;

pub enum Piece {
    Bare(String),
    Quoted(String),
    Variable {
        name: String,
        operator: &'static str,
        operand: Word,
        quoted: bool,
    },
    Output {
        script: Script,
        quoted: bool,
    },
    /// `<(…)` and `>(…)`.
    Process(Script),
    Arithmetic(Word),
    Array(Vec<Word>),
}

pub struct Reading {
    pub script: Script,
    pub malformed: bool,
    pub too_deep: bool,
    pub too_long: bool,
}

pub fn read(text: &str, dialect: Dialect) -> Reading {
    let mut reader = Reader { length: Some(text.len()), ..Reader::new(text, dialect, 0) };
    let script = reader.script(&[]);
    Reading { script, malformed: reader.malformed, too_deep: reader.too_deep, too_long: reader.words > MAX_WORDS }
}

/// The text of a word that has no quoting or expansion in it.
pub fn plain(word: &Word) -> Option<&str> {
    match word.as_slice() {
        [Piece::Bare(text)] => Some(text),
        _ => None,
    }
}

struct PendingDocument {
    delimiter: String,
    quoted: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

struct Reader<'t> {
    rest: &'t str,
    /// Of the whole text, unless it was cut out of another.
    length: Option<usize>,
    dialect: Dialect,
    depth: usize,
    /// How many `$(` are open, since a `)` may then end a here-document's last line.
    substitutions: usize,
    /// Bytes that may still be scanned twice, which keeps reading linear.
    lookahead: usize,
    pending: Vec<PendingDocument>,
    in_method_call: bool,
    words: usize,
    malformed: bool,
    too_deep: bool,
}

impl<'t> Reader<'t> {
    fn new(rest: &'t str, dialect: Dialect, depth: usize) -> Self {
        let lookahead = 4096 + 4 * rest.len();
        Self {
            rest,
            length: None,
            dialect,
            depth,
            substitutions: 0,
            lookahead,
            pending: Vec::new(),
            in_method_call: false,
            words: 0,
            malformed: false,
            too_deep: false,
        }
    }

    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let letter = self.peek()?;
        self.take(letter.len_utf8());
        Some(letter)
    }

    fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at_checked(length).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'t str {
        self.take(self.rest.find(|letter| !wanted(letter)).unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) {
        self.malformed |= !self.eat(token);
    }

    fn give_up(&mut self) {
        self.too_deep = true;
        self.rest = "";
    }

    fn count_word(&mut self) {
        self.words += 1;
        if self.words > MAX_WORDS {
            self.rest = "";
        }
    }

    fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_DEPTH {
            self.give_up();
            return T::default();
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Reads text that was cut out of this reader's, such as what stood between backticks.
    fn inner<T: Default>(&mut self, text: &str, read: impl FnOnce(&mut Reader) -> T) -> T {
        let mut reader = Reader::new(text, self.dialect, self.depth);
        reader.words = self.words;
        let value = reader.nested(read);
        self.words = reader.words;
        self.malformed |= reader.malformed;
        self.too_deep |= reader.too_deep;
        value
    }
}
