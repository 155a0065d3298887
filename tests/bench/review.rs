//! Staging an edit with a check command, in a small project and in a large one.

use std::time::Instant;

use serde_json::json;

use crate::support::Sandbox;
use crate::support::mcp::{Guard, call};
use crate::{Report, median_ms};

/// The first staging, and the median of the later ones, in ms. A file of the project changes before each.
fn stage(files: usize) -> (f64, f64) {
    let sandbox = Sandbox::new();
    for n in 0..files {
        sandbox.write(format!("project/p{}/m{}/f{n}.rs", n / 2000, n / 50), format!("pub fn f{n}() {{}}\n"));
    }
    let arguments = ["review", "mcp", "--root", ".", "--check", "cat p0/m0/f0.rs p0/m0/f1.rs"];
    let mut server = Guard::spawn(&sandbox, "review", &mut sandbox.handrail(&arguments));
    server.client.initialize();
    let mut times: Vec<_> = (0..22)
        .map(|round| {
            let (by_agent, by_user) = (format!("// agent {round}\n"), format!("// user {round}\n"));
            sandbox.write("project/p0/m0/f1.rs", &by_user);
            server.client.request(call(1, "submit_file", json!({"path": "p0/m0/f0.rs", "content": by_agent})));
            let started = Instant::now();
            let reply = server.client.request(call(2, "stage_candidate_for_review", json!({"path": "p0/m0/f0.rs"})));
            let took = started.elapsed();
            assert_eq!(reply["result"]["structuredContent"]["check"]["output"], by_agent + &by_user, "{reply}");
            took
        })
        .collect();
    (times.remove(0).as_secs_f64() * 1000.0, median_ms(times))
}

pub fn run(report: &mut Report) {
    let ((_, small), (first, large)) = (stage(1000), stage(100_000));
    report.row(
        &format!("Staging in 100,000 files, warm ({large:.1} ms)"),
        large / small,
        "x in 1,000 files",
        Some(2.0),
    );
    report.row("The first staging there, which copies the project", first / 1000.0, "s", None);
}
