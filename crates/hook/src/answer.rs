//! Turns the checks of a call's actions into one reply.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use handrail_agents::hook::{Dialect, Reply};
use handrail_engine::{Outcome, message};
use handrail_gate::{Charge, Recorded, Ruling};
use handrail_home::config::Config;

use crate::run::Run;

impl Run {
    /// Raises any asks and waits for them. The call passes only if all of its actions do.
    pub(crate) fn answer(&mut self, mut checks: Vec<Recorded>, config: &Config, dialect: &Dialect) -> Reply {
        let wait = self.arguments.ask_wait.map_or(config.ask_wait_for(self.caller.id), Duration::from_secs);
        // The waits of one call's judge and asks must fit the hook's timeout together.
        let asks = checks.iter().filter(|checked| checked.decision.verdict.blocks()).count();
        let wait = wait.min(
            self.caller.longest_ask_wait().saturating_sub(self.started.elapsed())
                / u32::try_from(asks.max(1)).unwrap_or(u32::MAX),
        );
        // Nobody is asked about a call that is stopped anyway.
        checks.sort_by_key(|checked| std::cmp::Reverse(checked.decision.verdict));
        let (mut nudges, mut questions) = (Vec::new(), Vec::new());
        for checked in checks {
            let errors = checked.decision.errors.iter().map(|error| format!("the check was incomplete: {error}"));
            self.warnings.extend(errors.chain(checked.decision.warnings.iter().cloned()));
            let (ruling, has_prompt) = (checked.rule(), || (dialect.has_prompt)(&self.payload));
            // A crash during an ask refuses the call, even with `fail_open`.
            let reply = catch_unwind(AssertUnwindSafe(|| carry_out(ruling, wait, has_prompt, &mut self.warnings)));
            match reply.unwrap_or_else(|_| Reply::Deny(message::unchecked(&["the ask crashed".into()]))) {
                Reply::Pass { nudge } => nudges.extend(nudge),
                Reply::Prompt(question) => questions.push(question),
                denial => return denial,
            }
        }
        nudges.dedup();
        match questions.is_empty() {
            true => Reply::Pass { nudge: (!nudges.is_empty()).then(|| nudges.join("\n\n")) },
            false => Reply::Prompt(questions.join("\n\n")),
        }
    }
}

fn carry_out(ruling: Ruling, wait: Duration, has_prompt: impl Fn() -> bool, warnings: &mut Vec<String>) -> Reply {
    let settled = match ruling {
        Ruling::Pass(passed) => Ok(passed),
        Ruling::Refuse(refused) => Err(refused),
        Ruling::Ask(ask) => {
            let answered = ask.raise(wait, has_prompt()).wait();
            if *answered.outcome() == Outcome::HandedToAgent {
                warnings.extend(answered.save_for_prompt());
                return Reply::Prompt(message::question(&answered.decision));
            }
            answered.settle()
        }
    };
    match settled {
        Ok(mut passed) => {
            warnings.extend(passed.take_saved().warning);
            passed.charge().into_iter().for_each(Charge::unanswered);
            Reply::Pass { nudge: passed.nudge() }
        }
        Err(refused) => Reply::Deny(refused.message().to_owned()),
    }
}
