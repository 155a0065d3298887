//! Paths into a call's arguments: `payment.method`, `lines[].amount`, `lines[0].sku`.

#[derive(Debug, PartialEq)]
pub enum Step<'p> {
    Key(&'p str),
    Index(usize),
    /// Every row of a list.
    Rows,
}

pub fn steps(path: &str) -> impl Iterator<Item = Step<'_>> {
    path.split(['.', '[']).filter(|piece| !piece.is_empty()).map(|piece| match piece.strip_suffix(']') {
        Some("") => Step::Rows,
        Some(index) => index.parse().map_or(Step::Key(piece), Step::Index),
        None => Step::Key(piece),
    })
}

pub fn is_valid(path: &str) -> bool {
    let is_piece = |piece: &str| {
        let mut parts = piece.split('[');
        let is_key = |key: &str| !key.is_empty() && key.trim() == key && !key.contains([']', '*', '(', '+', '"']);
        let is_index =
            |part: &str| part.strip_suffix(']').is_some_and(|index| index.bytes().all(|b| b.is_ascii_digit()));
        parts.next().is_some_and(is_key) && parts.all(is_index)
    };
    path.len() <= 256 && path.split('.').all(is_piece)
}

/// The list and the column of a field such as `lines[].amount`.
pub fn row_field(name: &str) -> Option<(&str, &str)> {
    name.split_once('[').and_then(|(list, rest)| Some((list, rest.strip_prefix("].")?)))
}

/// A path up to and with its last `[]`, and the rest, which starts from one row.
pub fn split_rows(path: &str) -> Option<(&str, &str)> {
    path.split_at_checked(path.rfind("[]")? + 2)
}
