//! Which lines of a program surely run, going by how they are indented and by the words that open each block.

use std::collections::BTreeSet;
use std::ops::Range;

use handrail_base::text::listed;

use super::tokens::Token;
use super::tokens::Token::{Name, Sign, Text};
use crate::shell::value::Value;

const BRANCHES: &str =
    "if elif elsif else unless case when switch match while until except catch rescue class module lambda";
const FUNCTIONS: &str = "def function sub";
/// A function is known to run if a chain of at most this many calls leads to it.
const LONGEST_CHAIN: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Never,
    Maybe,
    Sure,
}

pub struct Line<'t> {
    pub tokens: Range<usize>,
    pub place: Range<usize>,
    pub reach: Reach,
    /// The line that opens the block which this one is in.
    parent: Option<usize>,
    /// What the line does to the block that it opens, and to the rest of itself.
    opens: Opening<'t>,
}

#[derive(Clone, Copy)]
enum Opening<'t> {
    Block(Reach),
    Function(&'t str),
}

/// `arguments` are those that the program is started with.
pub fn lines<'t>(code: &str, tokens: &[Token<'t>], starts: &[usize], arguments: &[Value]) -> Vec<Line<'t>> {
    let (mut lines, mut open, mut first) = (Vec::new(), Vec::<(usize, usize)>::new(), 0);
    for own in tokens.split_inclusive(|token| *token == Sign('\n')) {
        let range = first..first + own.len();
        first = range.end;
        let (Some(start), false) = (starts.get(range.start), own == [Sign('\n')]) else { continue };
        let before = code.get(..*start).unwrap_or_default();
        let indent = before.len() - before.trim_end_matches([' ', '\t']).len();
        // The `)` that ends a long header stands as far out as its start, and the block goes on after it.
        let ends_header = own.first() == Some(&Sign(')')) && matches!(own, [.., Sign(':' | '{'), Sign('\n')]);
        while open.pop_if(|(outer, _)| *outer > indent || (*outer == indent && !ends_header)).is_some() {}
        let place = *start
            ..starts.get(range.end - 1).copied().filter(|_| own.last() == Some(&Sign('\n'))).unwrap_or(code.len());
        let parent = open.last().map(|(_, line)| *line);
        open.push((indent, lines.len()));
        lines.push(Line { tokens: range, place, reach: Reach::Maybe, parent, opens: opening(own, arguments) });
    }
    let mut called = BTreeSet::new();
    for _ in 0..=LONGEST_CHAIN {
        let count = called.len();
        settle(&mut lines, tokens, &mut called);
        if called.len() == count {
            break;
        }
    }
    lines
}

/// Works out each line's reach from the functions that are known to be `called`, and adds to those.
fn settle<'t>(lines: &mut [Line<'t>], tokens: &[Token<'t>], called: &mut BTreeSet<&'t str>) {
    for at in 0..lines.len() {
        let outer = lines.get(at).and_then(|line| lines.get(line.parent?)).map_or(Reach::Sure, |parent| parent.reach);
        let Some(line) = lines.get_mut(at) else { continue };
        line.reach = outer.min(match line.opens {
            Opening::Block(reach) => reach,
            Opening::Function(name) if called.contains(name) => Reach::Sure,
            Opening::Function(_) => Reach::Maybe,
        });
        let own = tokens.get(line.tokens.clone()).unwrap_or_default();
        let is_sure = line.reach == Reach::Sure && matches!(line.opens, Opening::Block(_));
        for pair in own.windows(2).filter(|_| is_sure) {
            // Ruby calls a method by its bare name.
            if let [Name(name), Sign('(')] = pair {
                called.insert(name);
            } else if let ([Name(name), Sign('\n')], 2) = (pair, own.len()) {
                called.insert(name);
            }
        }
    }
}

fn opening<'t>(line: &[Token<'t>], arguments: &[Value]) -> Opening<'t> {
    let says = |list: &str| line.iter().any(|token| matches!(token, Name(name) if listed(list, name)));
    let has_arrow = line.windows(2).any(|pair| pair == [Sign('='), Sign('>')]);
    let is_modifier = |token: &&Token| matches!(token, Name("export" | "default" | "async" | "const" | "let" | "var"));
    match line.get(line.iter().take_while(is_modifier).count()..).unwrap_or_default() {
        [Name(word), Name(name), ..] if listed(FUNCTIONS, word) => Opening::Function(name),
        [Name(name), Sign('='), Name("async" | "function") | Sign('('), ..] if has_arrow || says("function") => {
            Opening::Function(name)
        }
        // A function that is called where it is written.
        [Sign(';'), Sign('('), ..] | [Sign('('), Name("async" | "function") | Sign('('), ..] => {
            Opening::Block(Reach::Sure)
        }
        _ if says("__name__ __FILE__") && says("if") || says("require import") && says("main") && says("if") => {
            Opening::Block(Reach::Sure)
        }
        own if says(BRANCHES) => Opening::Block(by_arguments(own, arguments)),
        _ if says(FUNCTIONS) || (has_arrow && !says("forEach then")) => Opening::Block(Reach::Maybe),
        // A method, or the right side of `a && b()`.
        [Name(_), Sign('('), .., Sign(')'), Sign('{'), Sign('\n')] if !says("for") => Opening::Block(Reach::Maybe),
        _ if line.contains(&Sign('?')) || line.windows(2).any(|pair| pair == [Sign('&'), Sign('&')]) => {
            Opening::Block(Reach::Maybe)
        }
        _ => Opening::Block(Reach::Sure),
    }
}

/// A branch such as `if sys.argv[1] == "reset":` or `if "--wipe" in sys.argv:`.
fn by_arguments(line: &[Token], arguments: &[Value]) -> Reach {
    let says = |list: &str| line.iter().any(|token| matches!(token, Name(name) if listed(list, name)));
    let texts: Vec<_> =
        line.iter().filter_map(|token| if let Text(text) = token { Some(text) } else { None }).collect();
    let compares = says("in includes include case when") || line.windows(2).any(|pair| pair == [Sign('='), Sign('=')]);
    let is_plain = !says("not or unless and") && !line.iter().any(|token| matches!(token, Sign('!' | '|' | '&')));
    let opens_block = matches!(line, [.., Sign(':' | '{'), Sign('\n')]) || says("ARGV");
    match texts.iter().any(|text| arguments.iter().any(|given| given.text == **text)) {
        _ if texts.is_empty() || !compares || !is_plain || !opens_block => Reach::Maybe,
        true => Reach::Sure,
        false if says("argv ARGV") && !says("len length") && arguments.iter().all(Value::is_exact) => Reach::Never,
        false => Reach::Maybe,
    }
}
