//! A tool's argument past a limit: "a refund above 200".

use handrail_base::text::listed;
use handrail_engine::map::Selectors;
use handrail_engine::same_letters;

use super::stopping;
use super::tokens::Token;
use super::words::Words;
use crate::form::{Compared, Comparison, Operator, RuleForm};

/// A tool that has been seen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SeenTool {
    pub app: String,
    pub name: String,
    /// Paths, such as `amount`, `payment.total` or `lines[].amount`.
    pub arguments: Vec<String>,
}

#[rustfmt::skip]
const COMPARISONS: &[(Operator, &str)] = &[
    (Operator::Above, "above over more_than greater_than larger_than bigger_than higher_than exceed in_excess_of beyond past >"),
    (Operator::AtLeast, "at_least >="),
    (Operator::Below, "below under less_than fewer_than lower_than smaller_than <"),
];
/// What tools do with a sum, by the word in their names. Anything else needs a tool that has been seen, since "a
/// function over 50 lines" is no tool.
const DEALS: &str = "refund payment transfer payout charge invoice order purchase discount credit withdrawal deposit expense \
    trade bid booking coupon reimbursement transaction quote";
const FILLERS: &str = "a an the any all every single one issue make create process send give approve place offer grant apply call use \
    run set do of for with where whose if when that which is are goes be to value worth total customer customers new tool argument \
    parameter field anything its it in on out";
const MONEY: &str = "dollar usd euro eur pound gbp $ € £";
const SUMS: &str = "amount total sum price value cost total_amount";
const SHARES: &str = "percent percentage percent_off discount discount_percent rate";
const COUNTS: &str = "quantity qty count";

pub fn past_a_limit(words: Words, tools: &[SeenTool]) -> Option<Vec<RuleForm>> {
    let at = words.0.iter().position(|token| number(token).is_some())?;
    let (limit, has_currency, is_share) = number(words.0.get(at)?)?;
    let (before, mut after) = (words.until(at).before(MONEY), words.from(at + 1));
    let is_share = is_share || after.take("percent %");
    let is_money = after.take(MONEY) || has_currency;
    let (subject, operator) = if after.take("or_more or_above or_higher and_up and_above or_over") {
        (before, Operator::AtLeast)
    } else {
        (0..before.len()).find_map(|start| {
            let mut rest = before.from(start);
            let operator = rest.take_from(COMPARISONS)?;
            rest.is_empty().then_some((before.until(start), operator))
        })?
    };
    let after = after.before("at_once at_a_time each per_call per_transaction in_one_go");
    let named = |words: Words| -> Vec<Token> {
        let is_filler = |token: &&Token| Words(std::slice::from_ref(*token)).opens_with(FILLERS);
        words.0.iter().filter(|token| !is_filler(token)).cloned().collect()
    };
    let (subject, unit) = (named(subject), named(after));
    let (tool, field) = match (subject.as_slice(), unit.as_slice()) {
        ([tool], []) => (tool, None),
        // "the amount of a refund", and "a refund whose amount"
        ([field, tool], []) if is_a_field(field) && !is_a_field(tool) => (tool, Some(field)),
        ([tool, field], []) | ([tool], [field]) => (tool, Some(field)),
        _ => return None,
    };
    let usual = match field {
        Some(field) if listed("units items pieces", &field.word) => COUNTS,
        Some(field) if field.is_code() || is_a_field(field) || !tools.is_empty() => &field.raw,
        Some(_) => return None,
        None if is_share => SHARES,
        None if !is_money && tool.word.starts_with("discount") => return None,
        None => SUMS,
    };
    let compare = |path: &str| {
        let (each, field) = path.split_once("[].").map_or(("", path), |(list, field)| (list, field));
        let subject = if each.is_empty() { Compared::Record } else { Compared::Row };
        (each.to_owned(), Comparison { subject, field: field.to_owned(), operator, value: limit.clone() })
    };
    let rule = |names: Vec<String>, paths: &[&str]| {
        let (lists, comparisons): (Vec<_>, Vec<_>) = paths.iter().map(|path| compare(path)).unzip();
        let (each, any) = (lists.into_iter().next().unwrap_or_default(), paths.len() > 1);
        RuleForm { each, comparisons, any, ..stopping(Selectors { tools: names, ..Selectors::default() }) }
    };
    let stem = DEALS.split(' ').find(|deal| Words(std::slice::from_ref(tool)).opens_with(deal));
    let is_meant = |seen: &&SeenTool| {
        let has_word = |word: &str| {
            [stem.unwrap_or(&tool.word), tool.word.trim_end_matches('s')].contains(&word.trim_end_matches('s'))
        };
        same_letters(&seen.name, &tool.raw)
            || seen.name.to_lowercase().split(['_', '-', '.']).any(|word| !word.is_empty() && has_word(word))
    };
    let of_seen = tools.iter().filter(is_meant).filter_map(|seen| {
        let is_it = |wanted: &str, path: &str| same_letters(path.rsplit('.').next().unwrap_or(path), wanted);
        let path = usual.split(' ').find_map(|wanted| {
            seen.arguments.iter().filter(|path| is_it(wanted, path)).min_by_key(|path| path.len())
        })?;
        Some(rule(vec![crate::literal(&seen.name).ok()?.to_owned()], &[path]))
    });
    let of_seen: Vec<_> = of_seen.collect();
    if !of_seen.is_empty() {
        return Some(of_seen);
    }
    let is_a_tool_name = tool.raw.contains('_')
        && tool.raw.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    let name = if is_a_tool_name { tool.raw.clone() } else { format!("*{}*", stem?) };
    let is_of_money = is_money || DEALS.split(' ').any(|deal| name.contains(deal));
    let paths: Vec<_> = match field {
        Some(field) if usual != COUNTS => (field.is_code() || is_a_field(field)).then(|| vec![usual])?,
        _ if usual == SUMS && !is_of_money => return None,
        _ if usual == SUMS && listed("order purchase invoice booking quote", stem.unwrap_or_default()) => {
            vec!["amount", "total"]
        }
        _ => usual.split(' ').take(if usual == SHARES { 3 } else { 1 }).collect(),
    };
    Some(vec![rule(vec![name], &paths)])
}

fn is_a_field(token: &Token) -> bool {
    [SUMS, COUNTS, "percent percentage limit"].iter().any(|list| listed(list, &token.raw))
}

/// Its digits, and whether it has a currency's sign or a percent sign.
fn number(token: &Token) -> Option<(String, bool, bool)> {
    let bare = token.raw.trim_matches(['$', '€', '£', '¥']);
    let (digits, is_share) = bare.strip_suffix('%').map_or((bare, false), |digits| (digits, true));
    let (digits, thousands) = digits.strip_suffix(['k', 'K']).map_or((digits, ""), |digits| (digits, "000"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let are_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    // "1.000" and "1,50" mean different things in different countries.
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    let is_clear = is_grouped && fraction.len() < 3 && (thousands.is_empty() || fraction.is_empty());
    let is_number = whole.starts_with(|first: char| first.is_ascii_digit())
        && whole.split(',').all(are_digits)
        && are_digits(fraction);
    (is_number && is_clear).then(|| (digits.replace(',', "") + thousands, bare.len() < token.raw.len(), is_share))
}
