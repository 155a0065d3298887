//! The first step: a call is decided by the rules, and then by the modes that the user has switched on.

use std::sync::Arc;
use std::time::Duration;

use handrail_analysis::Operation;
use handrail_analysis::lookup::Answers;
use handrail_engine::{Decision, OnError, Verdict};
use handrail_home::config::{Config, Switches};
use handrail_home::standing::Standing;
use handrail_home::{Home, Timestamp};
use handrail_journal::Circumstances;

use crate::check::Context;
use crate::deciding::{Case, Ruled};
use crate::judging::{self, Judging};
use crate::{Call, Canceller, Check, Decided, GuardedServer, Recorded, Rules};

/// Who brings calls to the gate.
#[derive(Clone, Default)]
pub enum Entrance {
    /// Someone who only asks what would happen. Nothing runs, so no payment is reserved.
    #[default]
    Advice,
    /// An agent's hook.
    Hook,
    /// An MCP guard, which also sees what its server answers.
    Guard(Arc<GuardedServer>),
    /// The review server, whose edits are the only ones that a watched folder takes.
    Review,
}

impl Entrance {
    /// The server that a guard stands in front of.
    pub fn server(&self) -> Option<&Arc<GuardedServer>> {
        if let Self::Guard(server) = self { Some(server) } else { None }
    }

    /// Whether a call that passes is then really sent.
    pub(crate) fn sends_calls(&self) -> bool {
        matches!(self, Self::Hook | Self::Guard(_))
    }
}

/// How an entrance sets its gate up. These are fixed for the life of the gate.
#[derive(Clone, Default)]
pub struct Options {
    pub entrance: Entrance,
    /// What a guard's flags switch on, besides the settings.
    pub switches: Switches,
    /// The clients' names for the proxy that started this guard.
    pub behind: Vec<String>,
    /// For calls that do not say where their agent was started.
    pub started_in: Option<String>,
    /// The agent session that late nudges are kept for. With none, they are only journaled.
    pub session: Option<String>,
    /// The agent's own id for its session, and its words about the call. The gate adds the branch.
    pub circumstances: Circumstances,
    /// Names a hook's call alike before and after it runs.
    pub call_name: Option<String>,
    /// How long a call waits for the judge, in place of what the settings say.
    pub judge_timeout: Option<Duration>,
    /// What `--fail-open` or `--fail-closed` says, in place of the settings.
    pub on_error: Option<OnError>,
}

pub struct Gate {
    rules: Rules,
}

impl Gate {
    pub fn new(home: Home, options: Options) -> Self {
        Self { rules: Rules::with_options(home, options) }
    }

    pub fn home(&self) -> &Home {
        &self.rules.context.home
    }

    pub fn options(&self) -> &Options {
        &self.rules.context.options
    }

    /// The settings as of the last check.
    pub fn config(&self) -> &Config {
        self.rules.config()
    }

    /// For listing the rules, and for asking what they say of an action that nobody is about to take.
    pub fn rules(&mut self) -> &mut Rules {
        &mut self.rules
    }

    /// Journals nothing yet.
    pub fn decide(&mut self, call: Call) -> Decided {
        self.decide_as(handrail_home::new_id(), call, Answers::new(), None)
    }

    /// For a call that its entrance could only partly read. `error` says why.
    pub fn decide_in_part(&mut self, call: Call, error: String) -> Decided {
        self.decide_as(handrail_home::new_id(), call, Answers::new(), Some(error))
    }

    /// Goes on with a decision that had to wait, given the answers to its [`Decided::lookups_needed`], if any. Rules and
    /// paths are read afresh, since they may have changed meanwhile, and the new decision may need more look-ups.
    pub fn resume(&mut self, earlier: Decided, more: Answers) -> Decided {
        let Check { id, call, mut answers, .. } = *earlier.check;
        answers.extend(more);
        self.decide_as(id, call, answers, None)
    }

    /// Decides and records all the actions of one call, which wait for the judge together.
    pub fn check_all(&mut self, calls: impl IntoIterator<Item = Call>) -> Vec<Recorded> {
        let mut checks: Vec<_> = calls.into_iter().map(|call| self.decide(call)).collect();
        judging::wait(&mut checks, &Canceller::default());
        checks.into_iter().map(Decided::record).collect()
    }

    fn decide_as(&mut self, id: String, mut call: Call, answers: Answers, error: Option<String>) -> Decided {
        let span = tracing::info_span!("check", %id);
        let entered = span.enter();
        let context: Arc<Context> = Arc::clone(&self.rules.context);
        call.started_in = call.started_in.or_else(|| context.options.started_in.clone());
        if let Some(server) = context.options.entrance.server() {
            server.vet_hints(&mut call.action);
        }
        let (action, started_in) = (&call.action, call.started_in.as_deref());
        let agent = Some(call.agent.as_str());
        let case = Case { action, agent, started_in, options: &call.options, draft: None, answers: &answers };
        let Ruled { mut decision, whereabouts, team_errors, paying, basis, reach } = self.rules.apply(&case);
        decision.errors.extend(error);

        let server = if let Operation::Tool { app, .. } = &action.operation { Some(app.as_str()) } else { None };
        let switches = self.switches(server);
        if let Some(server) = server.filter(|_| switches.approve) {
            decision.ask_before_write(server);
        }
        decision.dry_run = switches.dry_run && !decision.read_only;
        let standing = self.standing(&mut decision, &team_errors);
        if switches.monitor {
            decision.monitor();
        } else if standing.pause.is_some() {
            decision.pause();
        }
        // No mode turns the team's rules off, so it still matters that they are missing.
        decision.errors.extend(team_errors);
        decision.ask_about_errors();
        // The agent is told the cause, which mostly lies in its own arguments.
        let has_fatal_error = decision.report_failed_lookups() && decision.must_be_checked();
        if server.is_some() && decision.verdict == Verdict::Ask {
            self.rules.show_overwrite(action, started_in, &mut decision);
        }
        let judging = Judging::new(self.rules.brief(action, started_in, &decision, &whereabouts));
        tracing::debug!(
            agent = call.agent,
            verdict = decision.verdict.name(),
            errors = decision.errors.len(),
            "decided"
        );
        drop(entered);
        let paying = paying.map(|paying| paying.of_check(&id));
        let is_monitored = switches.monitor;
        let check = Check {
            id,
            call,
            whereabouts,
            decision,
            context,
            span,
            answers,
            paying,
            basis,
            reach,
            checkpoints: self.config().checkpoints,
            standing,
            judging,
            is_monitored,
            has_fatal_error,
        };
        Decided { check: Box::new(check) }
    }

    fn switches(&self, server: Option<&str>) -> Switches {
        // It is not known which of several proxy entries started this guard, so the strictest reading applies.
        let of_proxies = self.options().behind.iter().map(|name| self.config().switches(Some(name)));
        let of_proxy =
            of_proxies.reduce(|one, other| Switches { monitor: one.monitor && other.monitor, ..one.or(other) });
        self.config().switches(server).or(self.options().switches).or(of_proxy.unwrap_or_default())
    }

    /// The user's grants and pause. The file is only read if they could change the decision.
    fn standing(&self, decision: &mut Decision, team_errors: &[String]) -> Standing {
        let has_errors = !decision.errors.is_empty() || !team_errors.is_empty();
        if decision.findings.is_empty() && decision.pending.is_empty() && !has_errors {
            return Standing::default();
        }
        Standing::load(self.home(), Timestamp::now()).unwrap_or_else(|error| {
            decision.warnings.push(format!("{error}. No grant or pause applies."));
            Standing::default()
        })
    }
}
