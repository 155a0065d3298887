//! The checks. A new one is a row in its category's table.

mod ci;
mod code;
mod commands;
mod download;
mod install;
mod invisible;
mod launch;
mod obfuscation;
pub mod planted;
pub mod secrets;
mod theft;
mod wallet;

use std::ops::Range;

use crate::source::Source;
use crate::{Category, Severity};

pub fn all() -> impl Iterator<Item = &'static Check> {
    let tables = [
        secrets::CHECKS,
        theft::CHECKS,
        download::CHECKS,
        obfuscation::CHECKS,
        planted::CHECKS,
        invisible::CHECKS,
        install::CHECKS,
    ];
    tables.into_iter().chain([ci::CHECKS, launch::CHECKS, wallet::CHECKS]).flatten()
}

pub struct Check {
    pub id: &'static str,
    pub category: Category,
    /// Unless a hit says otherwise.
    pub severity: Severity,
    pub title: &'static str,
    pub advice: &'static str,
    pub find: Find,
}

/// The patterns are those of [`crate::pattern`]. All of them run at once, so none should have a long gap in it.
#[derive(Clone, Copy)]
pub enum Find {
    /// The function weighs each match.
    Each(&'static str, fn(&Source, Range<usize>) -> Option<Hit>),
    /// The function reads a file that has a match.
    Whole(&'static str, fn(&Source) -> Vec<Hit>),
}

const EVERY_FILE: &str = r"\A";

impl Find {
    pub fn pattern(self) -> &'static str {
        let (Self::Each(pattern, _) | Self::Whole(pattern, _)) = self;
        pattern
    }
}

#[derive(PartialEq)]
pub enum Quote {
    Shown,
    /// These words stand for what is there.
    As(String),
    None,
    /// No other finding may quote it either.
    Secret,
}

pub struct Hit {
    /// Empty for the file as a whole.
    pub at: Range<usize>,
    pub severity: Option<Severity>,
    /// Sentences of our own, with nothing from the file.
    pub details: Vec<String>,
    pub quote: Quote,
    pub decoded: Option<String>,
    pub holds_in_samples: bool,
}

impl Hit {
    fn at(at: Range<usize>) -> Self {
        Self { at, severity: None, details: Vec::new(), quote: Quote::Shown, decoded: None, holds_in_samples: false }
    }

    fn secret(at: Range<usize>) -> Self {
        Self { quote: Quote::Secret, ..Self::at(at) }
    }

    fn unquoted(at: Range<usize>) -> Self {
        Self { quote: Quote::None, ..Self::at(at) }
    }

    fn saying(mut self, detail: impl Into<String>) -> Self {
        self.details.push(detail.into());
        self
    }

    fn weighing(self, severity: Severity, why: &str) -> Self {
        Self { severity: Some(severity), ..self.saying(why) }
    }

    fn spelling(self, decoded: String) -> Self {
        Self { decoded: Some(decoded), ..self }
    }

    /// In a manual or a comment, nothing happens unless a person makes it.
    fn unless_remark(self, source: &Source) -> Self {
        if source.is_remark(self.at.start) { self.weighing(Severity::Low, "It is only mentioned here.") } else { self }
    }
}
