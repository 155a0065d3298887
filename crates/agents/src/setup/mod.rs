//! Puts Handrail into the clients' config files, proves that it works, and takes it out again.
//!
//! [`survey`] says what is there. [`plan`] shows what some [`SetupChoices`] would change, [`apply`] changes it, and
//! [`prove`] launches each hook. Trouble with one file is part of the result, and never keeps the others from being done.

mod apply;
mod backups;
mod diff;
mod edit;
mod hooks;
pub mod instructions;
pub(crate) mod inventory;
pub mod managed;
mod origin;
pub(crate) mod own_tools;
mod plan;
mod plugin;
mod prompt_hook;
mod prove;
mod record;
pub(crate) mod remote;
pub(crate) mod review_tools;
pub(crate) mod servers;
mod shells;
mod sidecar;
mod silence;
mod states;
mod survey;
#[cfg(test)]
mod tests;
mod undo;

pub use apply::{SetupReport, apply};
pub use backups::forget_backups;
pub use diff::without_secrets;
pub use origin::{Stamp, is_in_build_folder, version_of};
pub use plan::{FileChange, SetupChoices, SetupPlan, plan};
pub use prove::{HookProof, PROOF_COMMAND, PROOF_KEY, decide_by_test_rule, prove};
pub use review_tools::ReviewTools;
pub use sidecar::{cli_of_original, follow_upgrade, install_sidecar, later_sidecar, refresh_sidecar};
pub(crate) use sidecar::{is_root_s_alone, is_runnable};
pub use states::{ClientSurvey, HookState, HookSurvey, ServerState, ServerSurvey, SetupProblem, Survey};
pub use survey::{hook_settings, survey, survey_files};
pub use undo::{UndoOutcome, UndoReach, UndoReport, UndoneFile, undo};

pub use crate::{Machine, Os};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
    #[error("cannot read the setup record {}: {cause}", path.display())]
    Record { path: std::path::PathBuf, cause: std::io::Error },
    #[error("a chosen server or hook is no longer in its file, or the file no longer parses; look again")]
    UnknownChoice,
    #[error("an ask can wait for at most {0} seconds")]
    WaitTooLong(u64),
    #[error("the path {} is not UTF-8, so no client's config can name it", .0.display())]
    NotText(std::path::PathBuf),
    #[error("only root can change the agents' system-wide files; run this with sudo")]
    NeedsRoot,
    #[error("a managed install is for Linux and macOS")]
    NotManagedHere,
    #[error("`{0}` has no system-wide policy file that Handrail writes; claude-code, codex and gemini do")]
    NoPolicy(String),
    #[error("{} can be changed by others than root, who could then replace every user's hook", .0.display())]
    NotRootsAlone(std::path::PathBuf),
}

/// Why a guard cannot be put in front of a server.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unguardable {
    #[error("it is remote, and in this agent the hook checks its calls")]
    Remote,
    #[error("its entry has no command")]
    NoCommand,
    #[error("its `args` is not a list")]
    BadArguments,
    #[error("it runs in the client's sandbox, from which the guard could not reach its rules")]
    Sandboxed,
    #[error("the client starts it on another machine")]
    OnAnotherMachine,
    #[error("it is Handrail's proxy, which guards its servers itself")]
    Proxy,
    #[error("it is Handrail itself")]
    Handrail,
    #[error("its `command` contains a whole command line; split that into `command` and `args`")]
    WholeLine,
    #[error("it is remote and git tracks its file, so a teammate without Handrail would lose it")]
    TrackedRemote,
    #[error("git tracks its file, and a shared entry needs `sh` and Handrail in ~/.handrail")]
    TrackedLocal,
    #[error("the client would read the `$` in the path of Handrail's home as a variable")]
    DollarInHome,
    #[error("its sign-in is set up for the client alone; guard it by hand, with `--client-id`")]
    OwnSignIn,
    #[error("the client runs a program to make its headers")]
    HeaderProgram,
    #[error("its entry has no address")]
    NoAddress,
    #[error("its entry names more than one way to reach it")]
    SeveralAddresses,
    #[error("it speaks neither HTTP nor SSE")]
    UnknownTransport,
    #[error("its headers are filled in from its own `env`")]
    HeadersFromEnv,
    #[error("its headers are not all names with text values")]
    BadHeaders,
}
