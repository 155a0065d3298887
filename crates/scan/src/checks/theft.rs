//! Commands and code that reach for the user's keys, or carry them off.

use std::ops::Range;

use handrail_analysis::effects::Effect;

use super::{Check, Find, Hit, commands};
use crate::Category::Secrets;
use crate::Severity::{Critical, High, Medium};
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    Check { id: "secret-send", category: Secrets, severity: Critical, title: "Sends a key file or the environment to a host",
        advice: "Do not run this. If it has run, replace the keys that it could reach.",
        find: Find::Each(r"\b(?:curl|wget|nc|ncat|scp)\x20", |source, at| commands::with_effect(source, at, Effect::SecretSend)) },
    Check { id: "environment-send", category: Secrets, severity: High, title: "Code sends the whole environment to a host",
        advice: "The environment contains your keys. Do not run this, and replace them if it has run.",
        find: Find::Each(r"JSON\.stringify\(process\.env\)|\b(?:json|data)=(?:dict\()?os\.environ(?:\.copy\(\))?[,)]|json\.dumps\(dict\(os\.environ\)", environment) },
    Check { id: "credential-access", category: Secrets, severity: Medium, title: "Code opens a file of keys or saved passwords",
        advice: "Make sure that it has a reason to, and see where the contents go.",
        find: Find::Each(r#"\.ssh[/\\"',\x20]{1,5}id_(?:rsa|ed25519|ecdsa)["'`]|\.aws[/\\"',\x20]{1,5}credentials["'`]|[/\\"']Login\x20Data["'`]"#, opened) },
];

fn environment(source: &Source, at: Range<usize>) -> Option<Hit> {
    static SENDS: Pattern = Pattern::new(
        r"\b(?:fetch|urlopen|Request|axios(?:\.\w+)?|(?:requests|httpx)\.(?:post|put)|https?\.(?:request|get))\(",
    );
    let is_sent = source.role == Role::Code && SENDS.is_in(source.slice(at.start.saturating_sub(200)..at.end + 200));
    is_sent.then(|| Hit::at(at).unless_remark(source))
}

fn opened(source: &Source, at: Range<usize>) -> Option<Hit> {
    static OPENS: Pattern = Pattern::new(r"(?i)\b(?:open|read\w*|copy\w*|join|path|expanduser|connect)\(");
    let is_opened =
        source.role == Role::Code && !source.is_remark(at.start) && OPENS.is_in(source.before(at.start, 100));
    is_opened.then(|| Hit::at(at))
}
