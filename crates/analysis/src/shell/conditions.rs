//! Works out `test`, `[[ … ]]` and the patterns of a `case`, as far as their values are known.

use handrail_base::glob;
use handrail_base::text::listed;

use super::flow::Status;
use super::value::Value;

/// A longer text is not compared with a pattern.
const LONGEST: usize = 256;

/// `takes_patterns` is true inside `[[ … ]]`.
pub fn test(words: &[Value], takes_patterns: bool) -> Status {
    if words.iter().any(|word| listed("( ) < >", &word.text)) {
        return Status::Unknown;
    }
    let (or, and) = if takes_patterns { ("|", "&") } else { ("-o", "-a") };
    // A doubled sign leaves an empty piece between its halves.
    let is_piece = |piece: &&[Value]| !piece.is_empty();
    let all_of = |words: &[Value]| {
        let simple = words.split(|word| word.text == and).filter(is_piece);
        simple.map(|words| comparison(words, takes_patterns)).reduce(Status::and).unwrap_or(Status::Unknown)
    };
    words.split(|word| word.text == or).filter(is_piece).map(all_of).reduce(Status::or).unwrap_or(Status::Unknown)
}

fn comparison(words: &[Value], takes_patterns: bool) -> Status {
    if !words.iter().all(Value::is_exact) {
        return Status::Unknown;
    }
    match words {
        [not, rest @ ..] if not.text == "!" && (1..=3).contains(&rest.len()) => {
            comparison(rest, takes_patterns).negated()
        }
        // Outside `[[ … ]]`, a pattern stands for the names of files.
        _ if !takes_patterns && words.iter().any(|word| word.marks.glob) => Status::Unknown,
        [value] if !value.text.starts_with('-') => Status::of(!value.text.is_empty()),
        [flag, value] if listed("-z -n", &flag.text) => Status::of(value.text.is_empty() == (flag.text == "-z")),
        [left, operator, right] => match operator.text.as_str() {
            "=" | "==" => matches(left, right),
            "!=" => matches(left, right).negated(),
            operator => compare_numbers(left, operator, right).map_or(Status::Unknown, Status::of),
        },
        _ => Status::Unknown,
    }
}

fn compare_numbers(left: &Value, operator: &str, right: &Value) -> Option<bool> {
    let order = left.text.parse::<i64>().ok()?.cmp(&right.text.parse().ok()?);
    Some(match operator {
        "-eq" => order.is_eq(),
        "-ne" => order.is_ne(),
        "-lt" => order.is_lt(),
        "-le" => order.is_le(),
        "-gt" => order.is_gt(),
        "-ge" => order.is_ge(),
        _ => return None,
    })
}

pub fn matches(subject: &Value, pattern: &Value) -> Status {
    if !subject.is_exact() || !pattern.is_exact() || subject.marks.glob {
        Status::Unknown
    } else if !pattern.marks.glob {
        Status::of(subject.text == pattern.text)
    } else if subject.text.len().max(pattern.text.len()) > LONGEST || pattern.text.contains("[:") {
        Status::Unknown
    } else {
        Status::of(glob::matches_segment(&pattern.text, &subject.text))
    }
}
