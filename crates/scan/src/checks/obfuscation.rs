//! Code that is written so that it cannot be read.

use std::collections::BTreeSet;
use std::ops::Range;

use handrail_analysis::effects::Effect;

use super::{Check, Find, Hit, code, commands};
use crate::Category::Obfuscation;
use crate::Severity::{High, Medium};
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

const READ_IT: &str =
    "Honest code has little reason to hide. Decode it without running it, and read it before you use this.";

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    Check { id: "decode-run", category: Obfuscation, severity: High, title: "Decodes a command and runs it", advice: READ_IT,
        find: Find::Each(r"\b(?:base64|base32|xxd|openssl\x20(?:enc|base64))\x20-|(?i:\b(?:powershell|pwsh)(?:\.exe)?\x20(?:-?\w+\x20){0,5}-e[a-z]*\x20[\w+/]{8})",
            |source, at| commands::with_effect(source, at, Effect::RunDecoded)) },
    Check { id: "decode-eval", category: Obfuscation, severity: High, title: "Evaluates what it decodes", advice: READ_IT,
        find: Find::Each(code::EVALUATES, |source, at| code::runs(source, at, &DECODES)) },
    Check { id: "obfuscated-code", category: Obfuscation, severity: High, title: "The output of an obfuscator", advice: READ_IT,
        find: Find::Whole(r"\b_0x[0-9a-f]{4}|eval\(function\(p,a,c,k,e,|__pyarmor__\(__name__", from_obfuscator) },
    Check { id: "escaped-text", category: Obfuscation, severity: Medium, title: "Plain words spelled in escapes", advice: READ_IT,
        find: Find::Each(r#"["'](?:\\x[2-7][0-9a-fA-F]){10}"#, escaped) },
    Check { id: "code-off-screen", category: Obfuscation, severity: Medium, title: "Code pushed out of sight by spaces", advice: READ_IT,
        find: Find::Each(r"[;})][\x20\t]{200}", off_screen) },
];

static DECODES: Pattern = Pattern::new(
    r#"\b(?:atob|b(?:16|32|64|85)decode|urlsafe_b64decode|base64_decode|decode64|fromhex|unhexlify|fromCharCode|gzinflate|str_rot13|decompress|(?:inflate|gunzip)Sync|marshal\.loads|codecs\.decode|decrypt)\(|Buffer\.from\([^)]*["'](?:base64|hex)["']|\[::-1\]"#,
);

fn from_obfuscator(source: &Source) -> Vec<Hit> {
    static PACKED: Pattern = Pattern::new(r"eval\(function\(p,a,c,k,e,[dr]\)\{|__pyarmor__\(__name__,");
    static HEX_NAME: Pattern = Pattern::new(r"\b_0x[0-9a-f]{4,8}\b");
    let names = HEX_NAME.all(source.text);
    let distinct = BTreeSet::from_iter(names.iter().map(|at| source.slice(at.clone()))).len();
    let first = PACKED.find(source.text).or(names.first().filter(|_| distinct >= 5 && names.len() >= 10).cloned());
    Vec::from_iter(first.filter(|_| source.role == Role::Code).map(|at| Hit::at(at).unless_remark(source)))
}

/// Binary data is written this way too, but does not come out as words.
fn escaped(source: &Source, at: Range<usize>) -> Option<Hit> {
    static WORD: Pattern = Pattern::new("[a-z]{4}");
    let run = source.run(at.start + 1, |c| c.is_ascii_hexdigit() || matches!(c, '\\' | 'x'));
    let letters = run
        .split("\\x")
        .skip(1)
        .map(|digits| u8::from_str_radix(digits, 16).ok().filter(|byte| (32..127).contains(byte)));
    let decoded = String::from_utf8(letters.collect::<Option<_>>()?).ok()?;
    (matches!(source.role, Role::Code | Role::Script)
        && !source.is_sample
        && WORD.is_in(&decoded)
        && !decoded.contains("abcd"))
    .then(|| Hit::unquoted(at).spelling(decoded).unless_remark(source))
}

fn off_screen(source: &Source, at: Range<usize>) -> Option<Hit> {
    let start = at.end + source.run(at.end, |c| matches!(c, ' ' | '\t')).len();
    let rest = source.line_after(start);
    let is_code = rest.contains(['(', '|', '=']) && !rest.starts_with(['/', '#', '|']);
    (matches!(source.role, Role::Code | Role::Script) && is_code && !source.is_remark(at.start))
        .then(|| Hit::at(start..start + rest.len()))
}
