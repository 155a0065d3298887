//! Any text is read to an end. It gives no rule that matches everything, and none once it has a condition or an exception.

use crate::sentence::{understand, understand_in_part};

pub fn check(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let forms = understand(text, &[]);
    for form in &forms {
        assert!(form.check().is_ok() && !form.everything && !form.judge, "{form:?}");
        assert_eq!(form.text, text.trim());
    }
    for form in understand_in_part(text, &[]) {
        assert!(understand(&form.text, &[]).contains(&form), "its text does not say what it does: {form:?}");
    }
    let is_one_clause = text.chars().all(|letter| letter.is_ascii_alphabetic() || letter == ' ');
    if is_one_clause && !forms.is_empty() {
        assert_eq!(understand(&format!("When the moon is full, {text}"), &[]), [], "a condition is ignored");
        assert_eq!(understand(&format!("{text} unless the moon is full"), &[]), [], "an exception is ignored");
    }
}

#[test]
fn it_holds_for_what_was_found() {
    for text in
        ["Never push", "Use pnpm not npm", "(", "no ((((a", "never `", "❌", "never use \"", &"push or ".repeat(39)]
    {
        check(text.as_bytes());
        check(format!("Never {text}").as_bytes());
    }
}
