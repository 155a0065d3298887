//! Works out `test`, `[[ … ]]` and the patterns of a `case`, as far as their values are known.

use handrail_base::glob;
use handrail_base::text::listed;

use super::flow::Status;
use super::value::Value;

/// A longer text is not compared with a pattern.
const LONGEST: usize = 256;

/// Answers `-e`, `-f` or `-d` for a path.
type OnDisk<'a> = &'a mut dyn FnMut(&str, &Value) -> Status;

/// `takes_patterns` is true inside `[[ … ]]`.
pub fn test(words: &[Value], takes_patterns: bool, on_disk: OnDisk) -> Status {
    match words {
        [not, _, operator, ..] if not.text == "!" && operator.text == "=~" => {
            return by_expression(words.get(1..).unwrap_or_default()).negated();
        }
        [_, operator, ..] if operator.text == "=~" => return by_expression(words),
        _ if words.iter().any(|word| listed("( ) < >", &word.text)) => return Status::Unknown,
        _ => {}
    }
    let (or, and) = if takes_patterns { ("|", "&") } else { ("-o", "-a") };
    // A doubled sign leaves an empty piece between its halves.
    let is_piece = |piece: &&[Value]| !piece.is_empty();
    let all_of = |words: &[Value]| {
        let simple = words.split(|word| word.text == and).filter(is_piece);
        simple.map(|words| comparison(words, takes_patterns, on_disk)).reduce(Status::and).unwrap_or(Status::Unknown)
    };
    words.split(|word| word.text == or).filter(is_piece).map(all_of).reduce(Status::or).unwrap_or(Status::Unknown)
}

/// `ANSWER =~ ^([Yy]|yes)$`, for an expression that has only letters, sets of them and one choice.
fn by_expression(words: &[Value]) -> Status {
    let [subject, _, pieces @ ..] = words else { return Status::Unknown };
    let whole = Value::joined(pieces, "");
    let (start, text) = whole.text.strip_prefix('^').map_or(("*", whole.text.as_str()), |rest| ("", rest));
    let (text, end) = text.strip_suffix('$').map_or((text, "*"), |rest| (rest, ""));
    let group = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let is_plain =
        |letter: char| letter.is_ascii_alphanumeric() || "[]".contains(letter) || (letter == '|' && group.is_some());
    let choices = group.unwrap_or(text);
    if !whole.is_exact() || !choices.chars().all(is_plain) {
        return Status::Unknown;
    }
    let fits = |choice| matches(subject, &Value::pattern(format!("{start}{choice}{end}")));
    choices.split('|').map(fits).fold(Status::Failure, Status::or)
}

fn comparison(words: &[Value], takes_patterns: bool, on_disk: OnDisk) -> Status {
    match words {
        [flag, file] if listed("-e -f -d", &flag.text) => return on_disk(&flag.text, file),
        [not, rest @ ..] if not.text == "!" && (1..=3).contains(&rest.len()) => {
            return comparison(rest, takes_patterns, on_disk).negated();
        }
        _ => {}
    }
    if !words.iter().all(Value::is_exact) {
        return Status::Unknown;
    }
    match words {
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
