//! The first step of a check: an action becomes the parts that rules are checked against.

use std::borrow::Cow;

use handrail_base::paths::Place;

use crate::part::single_part;
use crate::{Action, Facts, Operation, Part, PathTouch, Risk, shell, tool};

#[derive(Debug)]
pub struct Parsed<'a> {
    pub action: &'a Action,
    pub place: &'a Place,
    /// A patch has one part for each file. A tool call is followed by the commands, files and URLs in its arguments.
    pub parts: Vec<Part<'a>>,
    /// Set for a tool call.
    pub call: Option<tool::Summary>,
}

impl Parsed<'_> {
    pub fn read_only(&self) -> bool {
        self.parts.iter().all(|part| part.analysis.read_only)
    }

    /// The paths that the caller should gather facts about.
    pub fn paths(&self) -> impl Iterator<Item = &PathTouch> {
        self.parts.iter().flat_map(|part| &part.analysis.paths)
    }
}

/// Parses without the user's or the team's tool settings.
pub fn parse<'a>(action: &'a Action, place: &'a Place) -> Parsed<'a> {
    parse_with(action, place, &tool::Settings::default())
}

pub fn parse_with<'a>(action: &'a Action, place: &'a Place, settings: &tool::Settings) -> Parsed<'a> {
    parse_knowing(action, place, settings, &Facts::default())
}

/// `facts` has the answers to what an earlier parse of this action needed.
pub fn parse_knowing<'a>(action: &'a Action, place: &'a Place, settings: &tool::Settings, facts: &Facts) -> Parsed<'a> {
    let whole = Cow::Borrowed(&action.operation);
    let (parts, call) = match &action.operation {
        Operation::Patch { files } if !files.is_empty() => {
            (files.iter().map(|file| single_part(Cow::Owned(Operation::Edit(file.clone())), place)).collect(), None)
        }
        Operation::Tool { app, tool, arguments, annotations, folders } => {
            let call =
                tool::ToolCall::new(app, tool, arguments, *annotations, folders, settings).classify(place, facts);
            let first = Part { operation: whole, analysis: call.analysis };
            (std::iter::once(first).chain(call.parts).collect(), Some(call.summary))
        }
        Operation::Shell { command } => {
            (vec![Part { operation: whole, analysis: shell::analyse_knowing(command, place, facts) }], None)
        }
        _ => (vec![single_part(whole, place)], None),
    };
    Parsed { action, place, parts, call }
}

impl Parsed<'_> {
    /// Makes a tool call a payment too, for the rules that name that kind.
    pub fn add_payment(&mut self, host: String, amount: String, payee: Option<String>) {
        let mut part = single_part(Cow::Owned(Operation::Payment { host, amount }), self.place);
        part.analysis.payee = payee;
        self.parts.push(part);
        self.call.iter_mut().for_each(|call| call.risk = Risk::High);
    }
}
