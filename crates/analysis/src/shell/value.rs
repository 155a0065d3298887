//! What is known about a word's value, or about the text in a pipe.

use handrail_base::paths::UNKNOWN;

use crate::stakes::Ignored;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    /// Each stretch that cannot be known is one [`UNKNOWN`].
    pub text: String,
    pub marks: Marks,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Marks {
    /// Its `*`, `?` and `[` match file names.
    pub glob: bool,
    /// What is unknown could be anything, an option included.
    pub wild: bool,
    /// It contains a variable that nothing in the command sets.
    pub unset: bool,
    /// It contains text from a `.env` file.
    pub secret: bool,
    /// It contains a variable from outside the command that is named like a secret.
    pub named_secret: bool,
    /// Its text is a guess, and so cannot settle a test.
    pub inexact: bool,
    pub origin: Option<Origin>,
    /// It stands for all the files that git does not track.
    pub untracked: Option<Ignored>,
    /// The files on disk whose text it stands for: one bit for each of the walker's `files_read`.
    pub files: u64,
    /// The variables from outside that it contains: one bit for each of the walker's `outside_variables`.
    pub variables: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Download,
    Decoding,
    /// The whole environment, where keys often are.
    Environment,
    /// An archive of the whole project.
    Project,
}

impl Marks {
    pub fn add(&mut self, other: Self) {
        self.glob |= other.glob;
        self.wild |= other.wild;
        self.unset |= other.unset;
        self.secret |= other.secret;
        self.named_secret |= other.named_secret;
        self.inexact |= other.inexact;
        self.files |= other.files;
        self.variables |= other.variables;
        self.origin = self.origin.or(other.origin);
        self.untracked = self.untracked.or(other.untracked);
    }
}

impl Value {
    pub fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), marks: Marks::default() }
    }

    pub fn pattern(text: impl Into<String>) -> Self {
        Self { text: text.into(), marks: Marks { glob: true, ..Marks::default() } }
    }

    pub fn unknown() -> Self {
        Self { text: UNKNOWN.into(), marks: Marks { wild: true, ..Marks::default() } }
    }

    /// Unknown, but a name or a number and so not an option.
    pub fn some_name() -> Self {
        Self::of(UNKNOWN)
    }

    pub fn from_origin(origin: Origin) -> Self {
        Self { text: UNKNOWN.into(), marks: Marks { wild: true, origin: Some(origin), ..Marks::default() } }
    }

    /// Other text with the same marks.
    pub fn with(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), marks: self.marks }
    }

    pub fn joined<'a>(values: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let mut whole = Self::default();
        for (index, value) in values.into_iter().enumerate() {
            whole.text.push_str(if index == 0 { "" } else { separator });
            whole.append(value);
        }
        whole
    }

    pub fn append(&mut self, other: &Self) {
        self.text.push_str(&other.text);
        self.marks.add(other.marks);
    }

    pub fn is_known(&self) -> bool {
        !self.text.contains(UNKNOWN)
    }

    /// Whether it is certain to be just this text.
    pub fn is_exact(&self) -> bool {
        self.is_known() && !self.marks.inexact && !self.text.contains('\0')
    }

    /// The marks that still hold for the output of a program that has printed this.
    pub fn passed_on(&self) -> Marks {
        Marks { named_secret: self.marks.named_secret, origin: self.marks.origin, ..Marks::default() }
    }

    pub fn could_be_option(&self) -> bool {
        self.marks.wild && self.text.trim_start_matches('-').starts_with(UNKNOWN)
    }

    /// Where it came from, if it starts with text that cannot be seen.
    pub fn hidden_origin(&self) -> Option<Origin> {
        self.marks.origin.filter(|_| self.text.trim_start().starts_with(UNKNOWN))
    }
}
