//! The one path that every action takes, whichever entrance it came by: decide, journal, and ask if need be.

mod asking;
mod charge;
mod checked;
mod judging;
pub mod listing;
mod marks;
mod modes;
mod paying;
mod prompted;
mod readiness;
mod rules;
mod shown;
mod tainted;
mod watch;
mod watched;

use std::sync::Arc;
use std::time::Duration;

pub use asking::{Asking, Canceller, Waiting};
pub use charge::{Charge, keep_receipts};
pub use checked::{Call, Checked, Ruling};
use handrail_analysis::Operation;
use handrail_analysis::lookup::Known;
use handrail_engine::OnError;
use handrail_home::config::Switches;
use handrail_home::standing::Standing;
use handrail_home::{Home, Timestamp};
use handrail_journal::Event;
pub use judging::Brief;
pub use modes::{Modes, ServerModes};
pub use prompted::Prompted;
pub use readiness::Readiness;
pub use rules::{Draft, Rules, Whereabouts};
pub use tainted::remember;
pub use watch::Watch;

pub struct Gate {
    home: Home,
    rules: Rules,
    /// What a guard's flags switch on, besides the settings.
    pub switches: Switches,
    /// The clients' names for the proxy that started this guard.
    pub behind: Vec<String>,
    /// For calls that do not say where their agent was started.
    pub started_in: Option<String>,
    /// The agent session that late nudges are kept for. With none, they are only journaled.
    pub session: Option<String>,
    /// How long a call waits for the judge, in place of what the settings say.
    pub patience: Option<Duration>,
    /// What it lets pass is then done, so a payment that it allows is reserved before it is journaled.
    pub carries_out: bool,
    /// A journal that cannot be written is only a warning. For the hook: with a full disk, the agent could not even
    /// make room.
    pub runs_unrecorded: bool,
}

impl Gate {
    pub fn new(home: Home) -> Self {
        let rules = Rules::new(home.clone());
        Self {
            rules,
            switches: Switches::default(),
            behind: Vec::new(),
            started_in: None,
            session: None,
            patience: None,
            carries_out: false,
            runs_unrecorded: false,
            home,
        }
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    /// For a guard, which also sees what its server answers.
    pub fn watching(mut self, watch: Watch) -> Self {
        self.rules.watch = Some(Arc::new(watch));
        self
    }

    pub fn watch(&self) -> Option<Arc<Watch>> {
        self.rules.watch.clone()
    }

    pub fn rules(&mut self) -> &mut Rules {
        &mut self.rules
    }

    /// Decides, and writes the record before anyone learns the verdict.
    pub fn check(&mut self, call: Call) -> Checked {
        let mut checked = self.decide(call);
        self.write_down(&mut checked);
        checked
    }

    /// The same for all the actions of one call, which wait for the judge together.
    pub fn check_all(&mut self, calls: impl IntoIterator<Item = Call>) -> Vec<Checked> {
        let mut checks: Vec<_> = calls.into_iter().map(|call| self.decide(call)).collect();
        judging::wait(&mut checks, || true);
        checks.iter_mut().for_each(|checked| self.write_down(checked));
        checks
    }

    /// For a call that its entrance could only partly read. `fault` says why.
    pub fn check_in_part(&mut self, call: Call, fault: String) -> Checked {
        let mut checked = self.decide_despite(call, Known::default(), Some(fault));
        self.write_down(&mut checked);
        checked
    }

    fn decide(&mut self, call: Call) -> Checked {
        self.decide_knowing(call, Known::default())
    }

    /// Journals nothing, so it can be repeated until no look-up is needed. [`Self::write_down`] the last decision.
    pub fn decide_knowing(&mut self, call: Call, lookups: Known) -> Checked {
        self.decide_despite(call, lookups, None)
    }

    fn decide_despite(&mut self, mut call: Call, lookups: Known, fault: Option<String>) -> Checked {
        call.started_in = call.started_in.or_else(|| self.started_in.clone());
        self.rules.watch.iter().for_each(|watch| watch.vet_hints(&mut call.action));
        let (mut decision, whereabouts) =
            self.rules.decide_knowing(&call.action, call.started_in.as_deref(), None, lookups, &call.options);
        decision.errors.extend(fault);
        let app = if let Operation::Tool { app, .. } = &call.action.operation { Some(app.as_str()) } else { None };
        let switches = self.rules.config().switches(app).or(self.switches).or(self.proxy_switches());
        if let Some(app) = app.filter(|_| switches.approve) {
            decision.ask_before_write(app);
        }
        decision.dry_run = switches.dry_run && !decision.read_only;
        let mut standing = Standing::default();
        if !decision.findings.is_empty() || !decision.pending.is_empty() || !decision.errors.is_empty() {
            match Standing::load(&self.home, Timestamp::now()) {
                Ok(loaded) => standing = loaded,
                Err(error) => decision.warnings.push(format!("{error}. No grant or pause applies.")),
            }
        }
        if switches.monitor {
            decision.monitor();
        } else if standing.pause.is_some() {
            decision.pause();
        }
        // The team's rules stay on, so it still matters that they are missing.
        decision.errors.extend(decision.warnings.extract_if(.., |fault| self.rules.team_faults.contains(fault)));
        decision.ask_about_errors();
        // The agent is told the cause, which mostly lies in its own arguments.
        let is_refused = decision.report_failed_lookups() && decision.must_be_checked();
        let brief = self.rules.brief(&call.action, call.started_in.as_deref(), &decision, &whereabouts);
        let brief = brief.map(|brief| Brief { patience: self.patience.unwrap_or(brief.patience), ..brief });
        let (id, home, direct) = (handrail_home::new_id(), self.home.clone(), self.rules.direct.clone());
        Checked {
            paying: self.rules.paying.take().map(|paying| paying.of_check(&id)),
            id,
            call,
            whereabouts,
            decision,
            standing,
            is_monitored: switches.monitor,
            direct,
            home,
            watch: self.watch(),
            brief,
            is_refused,
            has_waited: false,
            is_handed_over: false,
        }
    }

    /// It is not known which of several proxy entries is ours, so the strictest reading holds.
    fn proxy_switches(&self) -> Switches {
        let each = self.behind.iter().map(|name| self.rules.config().switches(Some(name)));
        each.reduce(|one, other| Switches { monitor: one.monitor && other.monitor, ..one.or(other) })
            .unwrap_or_default()
    }

    /// Waits for the judge if that is still needed, and afterwards hands it the rules that nobody waits for.
    pub fn write_down(&mut self, checked: &mut Checked) {
        checked.await_judge(|| true);
        checked.settle_payment(self.carries_out);
        let to_judge = checked.prepare_hand_over(self.session.as_ref());
        let mut decision = checked.decision.clone();
        // They would be the same in every record.
        decision.judged.retain(|judged| !judged.is_inactive());
        decision.redact_for_record(&checked.call.action.operation);
        let event = Event::Check {
            id: checked.id.clone(),
            agent: checked.call.agent.clone(),
            project: checked.whereabouts.project.clone(),
            action: Box::new(checked.call.action.clone()),
            digest: checked.decision.is_own_stop().then(|| checked.digest()),
            decision: Box::new(decision),
        };
        if let Err(error) = checked.append(&event) {
            let fault = format!("the journal cannot be written: {error}");
            let only_warns = self.runs_unrecorded && checked.decision.on_error != OnError::Block;
            if checked.is_monitored || (only_warns && checked.paying.is_none()) {
                checked.decision.warnings.push(fault);
            } else {
                checked.is_refused |= checked.decision.must_be_checked();
                checked.decision.errors.push(fault);
            }
        }
        to_judge.into_iter().for_each(|line| checked.hand_over(line));
    }
}
