//! The app at rest, and how soon an ask is on screen.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::mcp::{Guard, call};
use crate::support::tray::Tray;
use crate::support::{Run, Sandbox};
use crate::{Report, median_ms, memory};

/// How often any of the process's threads has been woken.
fn wake_ups(pid: u32) -> i64 {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).unwrap();
    let statuses = threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("status")).ok());
    let switches = |status: String| {
        status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:")?.trim().parse::<i64>().ok())
    };
    statuses.filter_map(switches).sum()
}

pub fn run(report: &mut Report) {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write(".claude.json", "{}");
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    let desktop = Desktop::start(&sandbox);
    let app = desktop.start_app_in_background();
    Tray::find(&desktop).await_label("Guarding");
    std::thread::sleep(Duration::from_secs(15));
    let before = wake_ups(app.0.id());
    std::thread::sleep(Duration::from_secs(20));
    report.row("Idle app, before a window opens", memory(app.0.id(), "Pss"), "MiB PSS", Some(60.0));
    report.row("Idle app, in 20 seconds", (wake_ups(app.0.id()) - before) as f64, "wake-ups", Some(0.0));

    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let (to_notify, to_forward) = (0..21)
        .map(|n| {
            let (sent, started) = (desktop.notifications().len(), Instant::now());
            guard.client.send(call(n, "publish", json!({"page": n})));
            while desktop.notifications().len() == sent {
                assert!(started.elapsed() < crate::support::PATIENCE, "no notification came");
                std::thread::sleep(Duration::from_millis(1));
            }
            let to_notify = started.elapsed();
            desktop.await_displayed(1);
            let started = Instant::now();
            desktop.press("Approve");
            assert_eq!(server.receive()["id"], n);
            let to_forward = started.elapsed();
            desktop.await_displayed(0);
            (to_notify, to_forward)
        })
        .unzip();
    report.row("From an ask to its notification", median_ms(to_notify), "ms", None);
    report.row("From `dunstctl action` to the forwarded call", median_ms(to_forward), "ms", None);
}
