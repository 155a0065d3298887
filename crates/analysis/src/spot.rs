//! Where in a command, or in a script that it runs, something happens.

use std::ops::Range;
use std::sync::Arc;

/// Everything that one command does has the same spot. An action that is not a command has none.
pub type Spot = Option<Arc<Step>>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// Tells apart the commands that share their text, as those of a pipeline do.
    pub number: usize,
    /// The part of the typed line that leads here.
    pub typed: Excerpt,
    /// The path of the script that it is in, and the place there.
    pub script: Option<(Arc<str>, Excerpt)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    pub range: Range<usize>,
    pub whole: Arc<str>,
}

impl Excerpt {
    pub fn text(&self) -> &str {
        self.whole.get(self.range.clone()).unwrap_or_default().trim()
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        1 + self.whole.bytes().take(self.range.start).filter(|byte| *byte == b'\n').count()
    }

    pub fn is_whole(&self) -> bool {
        self.text() == self.whole.trim().trim_end_matches(';')
    }
}
