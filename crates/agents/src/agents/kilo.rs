//! Kilo, which is built on OpenCode 1.

use handrail_base::agents::KILO;

use super::opencode;
use crate::Client;
use crate::client::{Hooks, Servers};
use crate::hook::neutral;

/// They have an `_` in their names, as an MCP server's tools do.
const OWN_TOOLS: &str = "board_post board_read cron_create cron_delete cron_list schedule_wakeup cancel_wakeup \
    kilo_local_recall link_pr background_process";

pub static CLIENT: Client = Client {
    tried: true,
    reads_comments: true,
    servers: Servers { other_key: None, ..opencode::SERVERS },
    dialect: Some(&neutral::dialect(|payload| opencode::read(&KILO, OWN_TOOLS, payload))),
    hooks: Some(&Hooks::plugin_of(&KILO, "opencode")),
    work_log: Some(opencode::WORK_LOG_1),
    ..Client::usual(&KILO, "Restart Kilo.")
};
