//! Starts a server again when it ends by itself.

use std::process::ChildStdout;
use std::sync::Arc;
use std::time::{Duration, Instant};

use handrail_mcp_wire as wire;

use crate::proxy::Proxy;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const MOST_IN_A_ROW: u32 = 5;
/// A server that has run this long has recovered.
const STEADY_AFTER: Duration = Duration::from_secs(60);

impl Proxy {
    /// Reads the server through all its runs. One that has never been ready is set up wrongly, and would only fail again.
    pub fn keep_running(self: &Arc<Self>, server: usize, mut output: ChildStdout) {
        let Some(link) = self.links.get(server) else { return };
        let (mut has_worked, mut in_a_row) = (false, 0);
        loop {
            let started = Instant::now();
            self.read_server(server, link, output);
            let was_ready = link.about().is_some();
            has_worked |= was_ready;
            in_a_row = if was_ready && started.elapsed() >= STEADY_AFTER { 0 } else { in_a_row };
            let comes_back = has_worked && in_a_row < MOST_IN_A_ROW;
            let clause = if comes_back { "has ended, and is being started again" } else { "has ended" };
            if !link.mark_gone(clause) {
                return;
            }
            wire::log(&link.name, &format!("the server {clause}. The others go on"));
            self.withdraw_questions(server, |_| true, &wire::Object::default());
            self.announce_lists_of(server);
            if !comes_back {
                return;
            }
            std::thread::sleep(FIRST_PAUSE * (1 << in_a_row));
            in_a_row += 1;
            let Some(next) = link.launch() else { return };
            output = next;
            self.spawn(move |proxy| proxy.open(server));
        }
    }
}
