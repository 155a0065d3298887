//! Separates a program's options from its operands.
//!
//! Lists of names are text with spaces between, so that tables cost nothing at start-up. In a list of options,
//! `--r|ecursive` also stands for every abbreviation down to `--r`.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::value::Value;

/// Up to this many options are simply gone through.
const FEW_FLAGS: usize = 16;

fn names(list: &str, given: &str) -> bool {
    list.split(' ').any(|entry| match entry.split_once('|') {
        Some((least, more)) => given.strip_prefix(least).is_some_and(|rest| more.starts_with(rest)),
        None => entry == given,
    })
}

#[derive(Default)]
pub struct Options<'a> {
    flags: Vec<(String, Option<Value>)>,
    pub operands: Vec<&'a Value>,
    /// How many operands came before `--`, if there is one.
    pub separator: Option<usize>,
    /// A program may ask the same of each of its operands.
    answers: RefCell<BTreeMap<String, bool>>,
}

impl<'a> Options<'a> {
    /// `valued` lists the options that take a value. Options may follow operands.
    pub fn parse(args: &'a [Value], valued: &str) -> Self {
        let mut options = Self::default();
        let mut rest = options.take_flags(args, valued);
        while let Some((operand, after)) = rest.split_first() {
            options.operands.push(operand);
            rest = if options.separator.is_some() { after } else { options.take_flags(after, valued) };
        }
        options
    }

    /// The options before the first operand, and all that follows them.
    pub fn leading(args: &'a [Value], valued: &str) -> (Self, &'a [Value]) {
        let mut options = Self::default();
        let rest = options.take_flags(args, valued);
        (options, rest)
    }

    fn take_flags(&mut self, mut args: &'a [Value], valued: &str) -> &'a [Value] {
        while let Some((arg, rest)) =
            args.split_first().filter(|(arg, _)| arg.text.len() > 1 && arg.text.starts_with('-'))
        {
            args = rest;
            let mut next = || args.split_off_first().cloned();
            let text = arg.text.as_str();
            if text == "--" {
                self.separator = Some(self.operands.len());
                break;
            } else if names(valued, text) {
                self.flags.push((text.to_owned(), next()));
            } else if text.starts_with("--") {
                let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
                self.flags.push((name.to_owned(), value.map(|value| arg.with(value))));
            } else {
                let mut letters = text.chars();
                letters.next();
                // No program has a longer bundle of distinct letters.
                for _ in 0..64 {
                    let Some(name) = letters.next().map(|letter| format!("-{letter}")) else { break };
                    if names(valued, &name) {
                        let attached = letters.as_str();
                        self.flags.push((name, if attached.is_empty() { next() } else { Some(arg.with(attached)) }));
                        break;
                    }
                    self.flags.push((name, None));
                }
            }
        }
        args
    }

    pub fn has(&self, list: &str) -> bool {
        let look = || self.flags.iter().any(|(name, _)| names(list, name));
        if self.flags.len() <= FEW_FLAGS {
            return look();
        }
        *self.answers.borrow_mut().entry(list.to_owned()).or_insert_with(look)
    }

    pub fn has_only(&self, list: &str) -> bool {
        self.flags.iter().all(|(name, _)| names(list, name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.flags.iter().map(|(name, _)| name.as_str())
    }

    pub fn values<'s>(&'s self, list: &'s str) -> impl Iterator<Item = &'s Value> {
        self.flags.iter().filter(move |(name, _)| names(list, name)).filter_map(|(_, value)| value.as_ref())
    }

    pub fn value<'s>(&'s self, list: &'s str) -> Option<&'s Value> {
        self.values(list).last()
    }

    /// The text of an operand, or nothing.
    pub fn operand(&self, index: usize) -> &'a str {
        self.operands.get(index).map_or("", |operand| &operand.text)
    }
}
