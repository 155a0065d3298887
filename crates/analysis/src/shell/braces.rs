//! Brace expansion, over text in which the unquoted `{`, `,` and `}` have been replaced by marks.

use super::syntax::MAX_DEPTH;

pub const OPEN: char = '\u{1}';
pub const COMMA: char = '\u{2}';
pub const CLOSE: char = '\u{3}';

/// `None` if the words would take more than `fuel` bytes.
pub fn expand(text: &str, fuel: &mut usize) -> Option<Vec<String>> {
    let mut rest = text;
    sequence(&mut rest, 0, fuel)
}

fn sequence(rest: &mut &str, depth: usize, fuel: &mut usize) -> Option<Vec<String>> {
    let mut words = vec![String::new()];
    loop {
        let ends = |letter| letter == OPEN || (depth > 0 && matches!(letter, COMMA | CLOSE));
        let (literal, after) = rest.split_at_checked(rest.find(ends).unwrap_or(rest.len()))?;
        words = product(words, &[literal.replace(COMMA, ",").replace(CLOSE, "}")], fuel)?;
        *rest = after;
        let Some(inside) = rest.strip_prefix(OPEN) else { return Some(words) };
        *rest = inside;
        words = product(words, &group(rest, depth + 1, fuel)?, fuel)?;
    }
}

fn group(rest: &mut &str, depth: usize, fuel: &mut usize) -> Option<Vec<String>> {
    if depth > MAX_DEPTH {
        return None;
    }
    let mut choices = sequence(rest, depth, fuel)?;
    let mut has_comma = false;
    while let Some(after) = rest.strip_prefix(COMMA) {
        (*rest, has_comma) = (after, true);
        choices.extend(sequence(rest, depth, fuel)?);
    }
    let Some(after) = rest.strip_prefix(CLOSE) else { return Some(vec![format!("{{{}", choices.join(","))]) };
    *rest = after;
    if has_comma {
        return Some(choices);
    }
    Some(choices.iter().flat_map(|inside| range(inside).unwrap_or_else(|| vec![format!("{{{inside}}}")])).collect())
}

/// A range of numbers is stood for by its ends, since no number is more dangerous than another.
fn range(text: &str) -> Option<Vec<String>> {
    let mut ends = text.split("..");
    let (from, to) = (ends.next()?, ends.next()?);
    match (from.as_bytes(), to.as_bytes()) {
        _ if from.parse::<i64>().is_ok() && to.parse::<i64>().is_ok() => Some(vec![from.into(), to.into()]),
        ([from], [to]) if from.is_ascii_alphabetic() && to.is_ascii_alphabetic() => {
            Some((*from.min(to)..=*from.max(to)).map(|letter| char::from(letter).into()).collect())
        }
        _ => None,
    }
}

fn product(mut words: Vec<String>, endings: &[String], fuel: &mut usize) -> Option<Vec<String>> {
    if let [ending] = endings {
        *fuel = fuel.checked_sub(words.len().saturating_mul(ending.len() + 1))?;
        words.iter_mut().for_each(|word| word.push_str(ending));
        return Some(words);
    }
    let mut longer = Vec::new();
    for word in &words {
        for ending in endings {
            *fuel = fuel.checked_sub(word.len() + ending.len() + 16)?;
            longer.push(format!("{word}{ending}"));
        }
    }
    Some(longer)
}
