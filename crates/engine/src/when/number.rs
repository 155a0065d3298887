//! Reads a number as people and programs type it, and refuses to guess.

use rust_decimal::Decimal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Number(Decimal),
    /// A number that could be read in two ways, or that has too many digits to store exactly.
    Ambiguous,
    NotANumber,
}

const SYMBOLS: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺'];
const CODES: &str = "USD EUR GBP JPY CHF CAD AUD NZD CNY INR SEK NOK DKK PLN CZK BRL MXN SGD HKD KRW ZAR USDC";
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\'', '’', '_'];

pub fn read(text: &str) -> Reading {
    if text.len() > 200 {
        return Reading::NotANumber;
    }
    let (minus_first, text) = take_sign(text.trim());
    let (currency, text) = take_currency(text);
    let (minus_second, text) = take_sign(text);
    match unsigned(text, currency) {
        _ if minus_first && minus_second => Reading::NotANumber,
        Reading::Number(number) if minus_first || minus_second => Reading::Number(-number),
        reading => reading,
    }
}

fn take_sign(text: &str) -> (bool, &str) {
    text.strip_prefix(['-', '−']).map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

fn take_currency(text: &str) -> (&str, &str) {
    let is_currency = |letter: char| letter.is_ascii_alphabetic() || SYMBOLS.contains(&letter);
    let before = text.split_at_checked(text.len() - text.trim_start_matches(is_currency).len());
    let after = text.split_at_checked(text.trim_end_matches(is_currency).len()).map(|(rest, mark)| (mark, rest));
    let is_known = |mark: &str| {
        mark.strip_prefix(SYMBOLS) == Some("") || CODES.split(' ').any(|code| code.eq_ignore_ascii_case(mark))
    };
    let found = [before, after].into_iter().flatten().find(|(mark, _)| is_known(mark));
    found.map_or(("", text), |(mark, rest)| (mark, rest.trim()))
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn unsigned(text: &str, currency: &str) -> Reading {
    if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        return scientific(mantissa, exponent);
    }
    let (whole, mark, fraction) = match text.rfind(['.', ',']).and_then(|at| text.split_at_checked(at)) {
        Some((whole, rest)) => (whole, rest.chars().next(), rest.get(1..).unwrap_or_default()),
        None => (text, None, ""),
    };
    if !all_digits(fraction) || !text.contains(|letter: char| letter.is_ascii_digit()) {
        return Reading::NotANumber;
    }
    // A mark that comes twice can only separate thousands.
    if mark.is_some_and(|mark| whole.contains(mark)) {
        return grouped(text).map_or(Reading::NotANumber, |digits| exact(&digits, ""));
    }
    let may_be_thousands =
        fraction.len() == 3 && (1..=3).contains(&whole.len()) && all_digits(whole) && !whole.starts_with('0');
    match (mark, currency) {
        (Some(','), "$" | "£") if may_be_thousands => exact(&format!("{whole}{fraction}"), ""),
        // A bare 1.234 is how every program writes a fraction.
        (Some('.'), "" | "$" | "£") => grouped(whole).map_or(Reading::NotANumber, |whole| exact(&whole, fraction)),
        _ if may_be_thousands => Reading::Ambiguous,
        _ => grouped(whole).map_or(Reading::NotANumber, |whole| exact(&whole, fraction)),
    }
}

/// The digits of a whole number whose groups are of three, or of two and then three as in India.
fn grouped(text: &str) -> Option<String> {
    let Some(separator) = text.chars().find(|letter| !letter.is_ascii_digit()) else { return Some(text.to_owned()) };
    let groups: Vec<_> = text.split(separator).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return None };
    let fits = (matches!(separator, '.' | ',') || SPACERS.contains(&separator))
        && groups.iter().all(|group| all_digits(group))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (middle.iter().all(|group| group.len() == 3)
            || (separator == ',' && middle.iter().all(|group| group.len() == 2)));
    fits.then(|| groups.concat())
}

fn exact(whole: &str, fraction: &str) -> Reading {
    let read = |fraction: &str| Decimal::from_str_exact(format!("0{whole}.{fraction}").trim_end_matches('.'));
    read(fraction).or_else(|_| read(fraction.trim_end_matches('0'))).map_or(Reading::Ambiguous, Reading::Number)
}

fn scientific(mantissa: &str, exponent: &str) -> Reading {
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let is_plain = !whole.is_empty() && all_digits(whole) && all_digits(fraction);
    let Some(exponent) = exponent.parse::<i16>().ok().filter(|_| is_plain) else { return Reading::NotANumber };
    if exponent.unsigned_abs() > 60 {
        return Reading::Ambiguous;
    }
    let zeros = "0".repeat(exponent.unsigned_abs().into());
    let digits = format!("{zeros}{whole}{fraction}{zeros}");
    let point = (zeros.len() + whole.len()).saturating_add_signed(exponent.into());
    digits.split_at_checked(point).map_or(Reading::Ambiguous, |(whole, fraction)| {
        exact(whole.trim_start_matches('0'), fraction.trim_end_matches('0'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_number() {
        #[rustfmt::skip]
        let cases = [
            ("250.00", "250"), (" 12 ", "12"), ("+7", "7"), ("-0.5", "-0.5"), (".5", "0.5"), ("1.234", "1.234"),
            ("1e3", "1000"), ("1.5E-2", "0.015"), ("1e+21", "1000000000000000000000"), ("12,50", "12.5"),
            ("0,125", "0.125"), ("1234,567", "1234.567"), ("1,234.50", "1234.5"), ("1.234,50", "1234.5"),
            ("1,234,567", "1234567"), ("1.234.567", "1234567"), ("1,23,456", "123456"), ("1 234,5", "1234.5"),
            ("1'234.50", "1234.5"), ("$1,200.50", "1200.5"), ("$1,200", "1200"), ("-$5", "-5"), ("$-5", "-5"),
            ("12,50 €", "12.5"), ("USD 30", "30"), ("30 eur", "30"), ("007", "7"),
        ];
        for (text, number) in cases {
            assert_eq!(read(text), Reading::Number(number.parse().unwrap()), "{text}");
        }
    }

    #[test]
    fn what_could_mean_two_things_is_not_guessed() {
        for text in ["1,234", "7,200", "€1.234", "1,234 EUR", "1e99", "123456789012345678901234567890123"] {
            assert_eq!(read(text), Reading::Ambiguous, "{text}");
        }
    }

    #[test]
    fn other_text_is_not_a_number() {
        for text in ["", " ", ".", "$", "--5", "ten", "NaN", "inf", "1.2.3", "1,2,3", "2026-01-05", "5k", "0x10", "e5"]
        {
            assert_eq!(read(text), Reading::NotANumber, "{text}");
        }
    }
}
