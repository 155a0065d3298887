use handrail_home::Home;
use handrail_home::config::Config;
use handrail_spend::ledger::{Budget, Entry, Ledger};
use handrail_spend::{Amount, Payee, Settings, Strategy};
use serde::Deserialize;
use serde_json::json;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};

#[derive(Deserialize, TS)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum SpendChange {
    Limit {
        limit: SpendLimit,
        amount: String,
    },
    Strategy {
        strategy: Strategy,
    },
    /// Puts a host or an address on a list, or takes it off.
    List {
        list: PayeeList,
        payee: String,
        is_on: bool,
    },
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SpendLimit {
    MaxDaily,
    MaxPerRequest,
    AskAbove,
    TrialDaily,
    TrialPerRequest,
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PayeeList {
    Trusted,
    Denied,
}

fn settings(home: &Home) -> anyhow::Result<Settings> {
    Ok(Config::load_for_check(home)?.0.spend)
}

#[tauri::command]
pub async fn spend_settings(app: AppHandle) -> Reply<Settings> {
    blocking(app, |core| settings(&core.home)).await
}

#[tauri::command]
pub async fn spend_budget(app: AppHandle) -> Reply<Budget> {
    blocking(app, |core| Ok(Budget::now(&core.home, &settings(&core.home)?)?)).await
}

#[tauri::command]
pub async fn spend_history(app: AppHandle, limit: u32) -> Reply<Vec<Entry>> {
    blocking(app, move |core| Ok(Ledger::existing(&core.home)?.map_or(Ok(Vec::new()), |it| it.history(limit))?)).await
}

#[tauri::command]
pub async fn spend_change(app: AppHandle, change: SpendChange) -> Reply<()> {
    blocking(app, move |core| {
        let (at, value) = match change {
            SpendChange::Limit { limit, amount } => {
                (limit.path(), json!(amount.parse::<Amount>().map_err(anyhow::Error::msg)?))
            }
            SpendChange::Strategy { strategy } => (&["spend", "strategy"][..], json!(strategy)),
            SpendChange::List { list, payee, is_on } => {
                let Settings { trusted, denied, fault, .. } = settings(&core.home)?;
                // A list that was misread is empty here, and saving it would lose the rest.
                anyhow::ensure!(fault.is_none(), "fix [spend] in config.toml first");
                match list {
                    PayeeList::Trusted => (&["spend", "trusted"][..], json!(changed(trusted, &payee, is_on))),
                    PayeeList::Denied => (&["spend", "denied"][..], json!(changed(denied, &payee, is_on))),
                }
            }
        };
        Ok(handrail_user_files::set_setting(&core.home, at, Some(value))?)
    })
    .await
}

impl SpendLimit {
    fn path(self) -> &'static [&'static str] {
        match self {
            Self::MaxDaily => &["spend", "max_daily"],
            Self::MaxPerRequest => &["spend", "max_per_request"],
            Self::AskAbove => &["spend", "ask_above"],
            Self::TrialDaily => &["spend", "unknown", "max_daily"],
            Self::TrialPerRequest => &["spend", "unknown", "max_per_request"],
        }
    }
}

/// A pasted URL goes on the list as its host.
fn changed(mut list: Vec<String>, payee: &str, is_on: bool) -> Vec<String> {
    let host = Payee::named(payee).host.filter(|_| is_on);
    let payee = host.unwrap_or_else(|| payee.trim().to_owned());
    list.retain(|entry| !entry.eq_ignore_ascii_case(&payee));
    list.extend(is_on.then_some(payee));
    list
}
