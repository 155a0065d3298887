//! What the window can ask for. Each command hands over to a library, off the main thread.

pub mod activity;
pub mod agents;
pub mod corrections;
pub mod doctor;
pub mod inbox;
pub mod instructions;
pub mod judge;
pub mod modes;
pub mod offers;
pub mod plan;
pub mod policies;
pub mod remote;
pub mod review;
pub mod routes;
pub mod rules;
pub mod scan;
pub mod sessions;
pub mod settings;
pub mod spend;
pub mod team;
pub mod trust;

use std::fs::{File, OpenOptions};
use std::path::PathBuf;

use anyhow::Context;
use handrail_home::{Home, Timestamp, files};
use tauri::{AppHandle, Builder, Manager, Wry};

use crate::Core;

/// An error is a sentence for the person.
type Reply<T> = Result<T, String>;

/// The one list of commands, from which both Tauri's handler and the UI's types are made.
macro_rules! commands {
    ($($module:ident: $($command:ident),+;)+) => {
        pub fn register(builder: Builder<Wry>) -> Builder<Wry> {
            let builder = builder.manage(activity::Index::default()).manage(team::SigningIn::default());
            builder.invoke_handler(tauri::generate_handler![$($($module::$command),+),+])
        }

        #[cfg(test)]
        pub fn declare(all: &mut crate::bindings::Declarations) {
            $($(all.command(stringify!($module), stringify!($command), $module::$command);)+)+
        }
    };
}

commands! {
    activity: activity_allow_retry, activity_chart, activity_check, activity_export, activity_facets, activity_page,
        activity_sync;
    agents: agents_apply, agents_plan, agents_prove, agents_survey, agents_undo;
    corrections: corrections, corrections_forget, corrections_set;
    doctor: doctor, doctor_report;
    inbox: inbox, inbox_answer, inbox_change;
    instructions: instructions_find;
    judge: judge, judge_agents, judge_forget, judge_set, judge_test;
    modes: modes_set;
    offers: offers_accept, offers_decline, offers_list, offers_fix, offers_fixes, offers_report, offers_rules, offers_view;
    plan: plan_discard, plan_list, plan_run, plan_waiting;
    policies: policies_changes, policies_draft, policies_export, policies_export_text, policies_find, policies_import,
        policies_learning, policies_model, policies_promote, policies_propose_tool, policies_settle_change,
        policies_settle_check;
    remote: remote_list, remote_sign_in, remote_sign_out;
    review: review_decide, review_list, review_open_in_tool, review_view, review_watch;
    routes: routes_facilitator, routes_import, routes_list, routes_probe, routes_sync, routes_telemetry;
    rules: rules_change, rules_create, rules_delete, rules_draft, rules_explain, rules_lint, rules_list, rules_open,
        rules_open_or_start, rules_preview, rules_replay, rules_save, rules_soften, rules_start_with, rules_tool_choices,
        rules_tools, rules_try, rules_understand;
    scan: scan_path, scan_servers, scan_stop;
    settings: remove_handrail, settings, settings_keep_days, settings_start_at_login, start, test_notification;
    sessions: checkpoints, checkpoints_delete, checkpoints_set, rewind_apply, rewind_difference, rewind_losses,
        rewind_preview, sessions_detail, sessions_difference, sessions_list;
    spend: spend_budget, spend_change, spend_history, spend_settings;
    team: team, team_begin, team_cancel, team_finish, team_open_page, team_judge_own_rules, team_reconnect,
        team_sign_out;
    trust: trust_list, trust_set;
}

async fn blocking<T: Send + 'static>(
    app: AppHandle,
    work: impl FnOnce(&Core) -> anyhow::Result<T> + Send + 'static,
) -> Reply<T> {
    let done = tauri::async_runtime::spawn_blocking(move || work(&app.state::<Core>())).await;
    done.map_err(|error| error.to_string())?.map_err(|error| format!("{error:#}"))
}

/// A new private file in the Downloads folder, such as `handrail-2026-05-01-2.csv`.
fn new_download(home: &Home, stem: &str, ending: &str) -> anyhow::Result<(PathBuf, File)> {
    let folder = dirs::download_dir().filter(|dir| dir.is_dir()).unwrap_or_else(|| home.user().to_owned());
    let day = Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system()).date();
    let name =
        |copy| if copy == 1 { format!("{stem}-{day}.{ending}") } else { format!("{stem}-{day}-{copy}.{ending}") };
    let path = (1..).map(|copy: u32| folder.join(name(copy))).find(|path| path.symlink_metadata().is_err());
    let path = path.context("There is no free file name.")?;
    let file = files::open_private(&path, OpenOptions::new().write(true).create_new(true))?;
    Ok((path, file))
}
