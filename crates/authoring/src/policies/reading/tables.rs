//! A table's rows as sentences.

use super::wording;
use super::wording::Force;
use super::words::Words;

/// A table with such a column states rules, whatever its cells say.
const RULING: &str = "rule policy requirement guideline convention approval approver allowed permitted instead_of";

/// Each row in one line, and whether it is a rule.
pub fn rows(table: &[Vec<String>]) -> impl Iterator<Item = (String, bool)> {
    let header = table.first().map(Vec::as_slice).unwrap_or_default();
    let rules = |name: &String| Words::of(name).has(RULING) || wording::is_directive(&Words::of(name));
    let is_ruling = header.iter().any(rules);
    table.iter().skip(1).filter_map(move |row| {
        let cells: Vec<_> =
            header.iter().zip(row).filter(|(_, cell)| !["", "-", "—"].contains(&cell.as_str())).collect();
        let said = cells.iter().map(|(name, cell)| {
            let name = name.trim_matches(|sign: char| !sign.is_alphanumeric());
            let is_plain = name.is_empty() || Words::of(name).has("rule policy requirement guideline");
            let cell = cell.trim_end_matches('.');
            if is_plain { cell.to_owned() } else { format!("{name}: {cell}") }
        });
        let is_rule = is_ruling || cells.iter().any(|(_, cell)| wording::force(cell) == Force::Marked);
        (!cells.is_empty()).then(|| (said.collect::<Vec<_>>().join("; ") + ".", is_rule))
    })
}
