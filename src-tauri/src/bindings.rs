//! Keeps the UI's types the same as ours. `UPDATE_TYPES=1 cargo test -p handrail-app` writes them anew.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::commands::{activity, inbox, settings};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if let Some(earlier) = self.by_name.insert(T::ident(&self.config), declaration.clone()) {
                return assert_eq!(earlier, declaration, "two types have one name");
            }
            T::visit_dependencies(self);
        }
        T::visit_generics(self);
    }
}

#[test]
fn the_ui_s_types_are_up_to_date() {
    let mut all = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    macro_rules! declare {
        ($($type:ty),* $(,)?) => { $(all.visit::<$type>();)* };
    }
    declare!(
        activity::CheckDetail,
        activity::Exported,
        inbox::Inbox,
        settings::About,
        settings::Preferences,
        settings::Removed,
        crate::commands::team::SignInCode,
        crate::attention::TestResult,
        crate::commands::corrections::Corrections,
        crate::commands::modes::Mode,
        crate::commands::plan::PlanCall,
        crate::commands::review::Reviews,
        crate::commands::routes::ServicesPage,
        crate::commands::spend::SpendChange,
        crate::commands::policies::MapName,
        crate::commands::trust::ProjectTrust,
        crate::health::Health,
        handrail_journal::index::ActivityFilter,
        handrail_journal::index::ActivityPage,
        handrail_journal::index::Bar,
        handrail_journal::index::ExportFormat,
        handrail_journal::index::Facets,
        handrail_agents::setup::HookProof,
        handrail_agents::setup::SetupChoices,
        handrail_agents::setup::SetupPlan,
        handrail_agents::setup::SetupReport,
        handrail_agents::setup::Survey,
        handrail_agents::setup::UndoReport,
        handrail_analysis::Action,
        handrail_engine::Decision,
        handrail_hub::Change,
        handrail_hub_wire::Choice,
        handrail_hub_wire::remote::RemoteSignIn,
        handrail_judge::setup::JudgeStatus,
        handrail_authoring::offers::AcceptOffer,
        handrail_authoring::offers::DeclineOffer,
        handrail_authoring::offers::local::Receipt,
        handrail_authoring::offers::Offers,
        handrail_authoring::offers::OfferView,
        handrail_review::ReviewView,
        handrail_authoring::policies::Document,
        handrail_authoring::policies::ImportDraft,
        handrail_authoring::policies::Imported,
        handrail_authoring::policies::Learning,
        handrail_authoring::policies::ToolProposal,
        handrail_authoring::policies::export::Format,
        handrail_authoring::policies::export::Written,
        handrail_spend::routes::bazaar::ServicesSynced,
        handrail_spend::routes::import::ServicesImported,
        handrail_spend::routes::probe::ProbeResult,
        handrail_authoring::rulebook::MapEdit,
        handrail_authoring::rulebook::MapText,
        handrail_authoring::rulebook::Replay,
        handrail_authoring::rulebook::Rulebook,
        handrail_authoring::rulebook::RuleSetting,
        handrail_authoring::rulebook::SeenTools,
        handrail_authoring::rulebook::TextFault,
        handrail_scan::Report,
        handrail_scan::servers::ServerScan,
        handrail_spend::Settings,
        handrail_spend::ledger::Budget,
        handrail_spend::ledger::Entry,
        handrail_team::TeamStatus,
    );
    // The team server's pages.
    use handrail_team_wire as team;
    declare!(
        team::ApiError,
        team::AskDecision,
        team::DeviceAnswer,
        team::DeviceWaiting,
        team::Invite,
        team::Join,
        team::Joining,
        team::JudgeTest,
        team::Keys,
        team::LostDecision,
        team::MadeKey,
        team::MapFaults,
        team::MapHistory,
        team::Me,
        team::MemberChange,
        team::Members,
        team::NewKey,
        team::OverrideReport,
        team::PasswordChange,
        team::PasswordSignIn,
        team::Restore,
        team::SaveMap,
        team::TeamAgents,
        team::TeamAsks,
        team::TeamChecks,
        team::TeamJudgeState,
        team::TeamMaps,
        team::TeamTools,
        team::ToolChange,
        team::Topic,
        team::TryAction,
        team::WorkspaceChange,
        team::WorkspaceChoice,
    );
    let names: BTreeMap<_, _> = handrail_agents::agents::CLIENTS.iter().map(|it| (it.id, it.name)).collect();
    let names = format!("export const AGENT_NAMES: Record<string, string> = {};\n", serde_json::json!(names));
    let body = all.by_name.into_values().collect::<Vec<_>>().join("\n").replace(" \n", "\n");
    let generated = format!("// Generated from the Rust types by src-tauri/src/bindings.rs.\n\n{names}\n{body}");
    let file = "../ui/src/lib/types.ts";
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(file, &generated).unwrap();
    }
    assert!(std::fs::read_to_string(file).unwrap() == generated, "run: UPDATE_TYPES=1 cargo test -p handrail-app");
}
