//! The five lines. The first that fits decides.

use handrail_engine::Verdict;

use crate::{Amount, Payee, Settings, Strategy};

/// What has been reserved today.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Used {
    pub total: Amount,
    /// The part of it that went to unknown payees.
    pub trial: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    Denied,
    OverPerRequest,
    OverDaily,
    BadScore(u8),
    AboveAsk,
    Trusted,
    GoodScore(u8),
    DoubtfulScore(u8),
    Strict,
    OverTrialPerRequest,
    OverTrialDaily,
    Trial,
}

/// `score` is `None` for a payee that has none.
pub fn line(settings: &Settings, amount: Amount, payee: &Payee, score: Option<u8>, used: Used) -> Line {
    let Settings { unknown, strategy, score: lines, .. } = settings;
    match score {
        _ if payee.is_denied_in(&settings.denied) => Line::Denied,
        _ if amount > settings.max_per_request => Line::OverPerRequest,
        _ if used.total.saturating_add(amount) > settings.max_daily => Line::OverDaily,
        Some(score) if score < lines.stop_below => Line::BadScore(score),
        _ if amount > settings.ask_above => Line::AboveAsk,
        _ if payee.is_trusted_in(&settings.trusted) => Line::Trusted,
        Some(score) if score >= lines.allow_from => Line::GoodScore(score),
        Some(score) if score < lines.ask_below => Line::DoubtfulScore(score),
        _ if *strategy == Strategy::Strict => Line::Strict,
        _ if *strategy == Strategy::Balanced && amount > unknown.max_per_request => Line::OverTrialPerRequest,
        _ if used.trial.saturating_add(amount) > unknown.max_daily => Line::OverTrialDaily,
        _ => Line::Trial,
    }
}

impl Line {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Denied | Self::OverPerRequest | Self::OverDaily | Self::BadScore(_) => Verdict::Stop,
            Self::Trusted | Self::GoodScore(_) | Self::Trial => Verdict::Allow,
            Self::AboveAsk
            | Self::DoubtfulScore(_)
            | Self::Strict
            | Self::OverTrialPerRequest
            | Self::OverTrialDaily => Verdict::Ask,
        }
    }

    /// Whether it is the fifth line, whose payments use up the daily trial cap.
    pub(crate) fn is_trial(self) -> bool {
        matches!(self, Self::Strict | Self::OverTrialPerRequest | Self::OverTrialDaily | Self::Trial)
    }

    /// The rule's id, and a sentence.
    pub(crate) fn explained(self, settings: &Settings, amount: Amount) -> (&'static str, String) {
        let Settings { max_per_request, max_daily, ask_above, unknown, score: lines, .. } = settings;
        let unknown_and = |more: String| format!("The payee is unknown, and {amount} USDC {more}.");
        let scored = |score, line: String| format!("The payee's score of {score} is {line}.");
        match self {
            Self::Denied => ("denied", "The payee is denied.".into()),
            Self::OverPerRequest => {
                ("max-per-request", format!("{amount} USDC is over the limit of {max_per_request} for one payment."))
            }
            Self::OverDaily => ("max-daily", format!("{amount} USDC would exceed the daily limit of {max_daily}.")),
            Self::BadScore(score) => ("bad-score", scored(score, format!("under {}", lines.stop_below))),
            Self::AboveAsk => {
                ("ask-above", format!("{amount} USDC is above the {ask_above} that may be paid without asking."))
            }
            Self::Trusted => ("trusted", "The payee is trusted.".into()),
            Self::GoodScore(score) => ("good-score", scored(score, format!("{} or more", lines.allow_from))),
            Self::DoubtfulScore(score) => ("doubtful-score", scored(score, format!("under {}", lines.ask_below))),
            Self::Strict => ("unknown-payee", unknown_and("needs approval under the strict strategy".into())),
            Self::OverTrialPerRequest => {
                ("unknown-payee", unknown_and(format!("is over the trial cap of {}", unknown.max_per_request)))
            }
            Self::OverTrialDaily => {
                ("unknown-payee", unknown_and(format!("would exceed the daily trial cap of {}", unknown.max_daily)))
            }
            Self::Trial => ("trial", unknown_and("is within the trial caps".into())),
        }
    }
}
