//! How things look on a terminal. Piped output is plain text.

use std::fmt::Display;
use std::io;
use std::io::{IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use handrail_base::text;
use handrail_engine::judging::JudgedState;
use handrail_engine::{Decision, Verdict, message};
use handrail_home::standing::Grant;
use handrail_sidecar::stderr::colour_choice;
pub use handrail_sidecar::stderr::{RED, YELLOW, error, warning};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const BLUE: Style = AnsiColor::Blue.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();

/// Standard output, with styles only where they are wanted.
pub fn out() -> impl Write {
    anstream::AutoStream::new(io::stdout(), colour_choice())
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// One value on one line.
pub fn json(value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    io::stdout().write_all(&line)
}

/// `fancy` where the console can show it.
pub fn mark(fancy: &'static str, ascii: &'static str) -> &'static str {
    let locale =
        ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok()).find(|l| !l.is_empty());
    let is_unicode = locale.is_some_and(|locale| locale.to_ascii_lowercase().contains("utf"));
    if is_unicode || std::env::var_os("WT_SESSION").is_some() { fancy } else { ascii }
}

/// How one line of a report stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Good,
    Idle,
    Bad,
}

impl Display for Sign {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&match self {
            Self::Good => paint(GREEN, mark("✓", "+")),
            Self::Idle => paint(DIM, mark("·", "-")),
            Self::Bad => paint(RED, mark("✕", "x")),
        })
    }
}

/// A verdict's mark and name, always seven columns wide.
pub fn verdict(verdict: Verdict) -> String {
    let (style, mark) = match verdict {
        Verdict::Allow => (GREEN, mark("✓", "+")),
        Verdict::Nudge => (BLUE, mark("›", ">")),
        Verdict::Ask => (YELLOW, "?"),
        Verdict::Stop => (RED, mark("✕", "x")),
    };
    paint(style, format_args!("{mark} {:5}", verdict.name()))
}

/// Each rule that a decision names, and each fault that it met.
pub fn explain(out: &mut impl Write, decision: &Decision) -> io::Result<()> {
    for finding in &decision.findings {
        write!(out, "\n{} {}", verdict(finding.response.into()), text::visible(&message::rule(finding)))?;
    }
    if let Some(payment) = decision.payment.as_ref().filter(|_| !decision.verdict.blocks()) {
        writeln!(out, "\n{payment}")?;
    }
    let learning = decision.learning.iter().map(|finding| ("learning", finding));
    let monitored = decision.monitored.iter().map(|finding| ("monitor mode", finding));
    for (why, finding) in learning.chain(decision.paused.iter().map(|finding| ("paused", finding))).chain(monitored) {
        let label = format!("{why}, would {}:", Verdict::from(finding.response).name());
        write!(out, "\n{} {}", paint(DIM, label), text::visible(&message::rule(finding)))?;
    }
    for judged in decision.judged.iter().filter(|judged| judged.state != JudgedState::Violates) {
        writeln!(out, "{}", paint(DIM, text::one_line(&format!("Rule {judged}"), 1000)))?;
    }
    decision.errors.iter().for_each(|fault| error(fault));
    decision.warnings.iter().for_each(|fault| warning(fault));
    Ok(())
}

/// What a grant lets run, in one line.
pub fn grant(grant: &Grant) -> String {
    let what = grant.action.as_ref().map_or("at all".into(), |action| format!("about exactly `{}`", action.summary));
    let how_long = grant.span.until.map_or("always".into(), |until| format!("until {}", local_time(until)));
    let line = format!("this rule does not ask {what} in {}, {how_long} (by {})", grant.project, grant.by);
    format!("{} {}", paint(YELLOW, "Granted:"), text::one_line(&line, 600))
}

/// The name of the person at the terminal. If there is no terminal, it says that the command needs one.
pub fn person(command: &str) -> Option<String> {
    if !io::stdin().is_terminal() {
        error(&format!("`{command}` needs a terminal, so that a script or an agent does not decide for you"));
        return None;
    }
    Some(handrail_hub::local_answer("terminal", None).by)
}

/// Anything but a yes is a no.
pub fn confirm(out: &mut impl Write, question: &str) -> std::io::Result<bool> {
    write!(out, "\n{question} [y/N] ").and_then(|()| out.flush())?;
    let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(matches!(answer.trim().to_ascii_lowercase().as_str(), "y" | "yes"))
}

pub fn local_time(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}
