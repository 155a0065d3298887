//! A machine that is signed in, with its server on loopback.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::server::Server;
use crate::support::{Run, Sandbox, eventually};
use crate::{Report, median_ms};

const MAPS: usize = 21;

pub fn run(report: &mut Report) {
    let (server, sandbox) = (Server::start(), Sandbox::new());
    sandbox.handrail(&["login", "--paste", "--url", &server.url]).run_with(&server.admin.key.secret).succeeded();
    let _hub = sandbox.start_hub();
    let arrive = |n| {
        let started = Instant::now();
        server.push_map(&format!(
            "id = 'm{n}'\n[[rule]]\nid = 'r'\ntext = 'No.'\nresponse = 'stop'\nprograms = ['p{n}']\n"
        ));
        let action = json!({"kind": "shell", "command": format!("p{n}")});
        eventually("the map", || (sandbox.check(action.clone())["verdict"] == "stop").then(|| started.elapsed()))
    };
    let times: Vec<Duration> = (0..MAPS).map(arrive).collect();
    let slowest = times.iter().max().unwrap().as_secs_f64() * 1000.0;
    report.row("From saving a team's map to a check that it stops", median_ms(times), "ms", None);
    report.row("The same, slowest of 21", slowest, "ms", Some(2000.0));
}
