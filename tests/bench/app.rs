//! The app at rest, and how soon an ask is on screen.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::mcp::{Guard, call};
use crate::support::tray::Tray;
use crate::support::{Sandbox, binary, eventually};
use crate::{Report, drop_from_cache, installed, median_ms, memory};

/// How long each of the process's threads has run, in milliseconds, and how often.
fn work(pid: u32) -> HashMap<PathBuf, [f64; 2]> {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten().map(|thread| thread.path());
    threads
        .filter_map(|thread| {
            let line = std::fs::read_to_string(thread.join("schedstat")).ok()?;
            let fields: Vec<f64> = line.split_whitespace().map(|field| field.parse().unwrap()).collect();
            Some((thread, [fields[0] / 1e6, fields[2]]))
        })
        .collect()
}

/// The work of some seconds. It is added up by thread and often, since a thread that ends takes its counts with it.
fn work_during(pid: u32, seconds: u32) -> [f64; 2] {
    let (mut total, mut before) = ([0.0; 2], work(pid));
    for _ in 0..seconds * 10 {
        std::thread::sleep(Duration::from_millis(100));
        for (thread, [time, turns]) in work(pid) {
            let [old_time, old_turns] = before.insert(thread, [time, turns]).unwrap_or_default();
            total = [total[0] + time - old_time, total[1] + turns - old_turns];
        }
    }
    total
}

fn now_us() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_micros() as u64
}

pub fn run(report: &mut Report) {
    let sandbox = Sandbox::with_house_rules();
    installed(&sandbox);
    let desktop = Desktop::start(&sandbox);
    drop_from_cache(&sandbox, &binary("handrail-app"));
    let app = desktop.start_app_in_background();
    Tray::find(&desktop).await_label("Guarding");
    std::thread::sleep(Duration::from_secs(15));
    let [time, wake_ups] = work_during(app.0.id(), 20);
    report.row("Idle app, before a window opens", memory(app.0.id(), "Pss"), "MiB PSS", Some(60.0));
    report.row("Its processor time in 20 seconds", time, "ms", None);
    report.row("Its wake-ups in that time", wake_ups, "", Some(0.0));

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
            // The clock starts at the click's signal, since `dunstctl` first runs a menu program.
            let forwarded = std::thread::scope(|scope| {
                scope.spawn(|| desktop.press("Approve"));
                assert_eq!(server.receive()["id"], n);
                now_us()
            });
            let clicked = eventually("the click", || desktop.click_times().get(n).copied());
            let to_forward = Duration::from_micros(forwarded.saturating_sub(clicked));
            desktop.await_displayed(0);
            (to_notify, to_forward)
        })
        .unzip();
    report.row("From an ask to its notification", median_ms(to_notify), "ms", Some(50.0));
    report.row("From the click to the forwarded call", median_ms(to_forward), "ms", Some(50.0));
}
