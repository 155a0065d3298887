//! `handrail hook`: reads the call that an agent is about to make, takes it through the gate, and answers.
//!
//! Whatever happens, it prints at most one valid answer, and its caller exits with 0 unless the agent takes nothing but
//! an exit code. How each agent spells a call and an answer is in `handrail_agents::hook`.

mod after;
mod answer;
mod arguments;
mod before;
mod deliver;
mod inner_calls;
mod late_nudges;
mod own_tools;
mod prompt;
mod run;
mod trail;

use std::io::Write;

pub use arguments::Arguments;
use handrail_agents::agents;
use handrail_agents::agents::claude_code;
use handrail_base::{Ignore, text};
pub use prompt::Learn;

/// Returns the exit code.
pub fn run(mut arguments: Arguments, learn: Learn) -> u8 {
    let named = agents::find(&arguments.agent).filter(|client| client.dialect.is_some()).unwrap_or_else(|| {
        arguments.warnings.push(format!("the hook does not know the agent `{}`", arguments.agent));
        &claude_code::CLIENT
    });
    if !arguments.prompt {
        return run::run(named, arguments);
    }
    prompt::run(named, arguments, learn);
    0
}

/// Not every agent shows a warning that is in the answer, but each keeps a log of standard error.
fn warn(warning: &str) {
    writeln!(std::io::stderr(), "warning: {}", text::visible(warning)).ignore("there is nowhere else to say it");
}

/// In one write, so that the agent never reads half an answer.
fn print(answer: impl std::fmt::Display) -> std::io::Result<()> {
    std::io::stdout().write_all(format!("{answer}\n").as_bytes())
}
