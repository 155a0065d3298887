//! The hook with a judged nudge rule and a judge that hangs, beside the same hook with no judge. They take turns.

use serde_json::json;

use crate::hook::{Case, ORDINARY, RUNS, WARM_UP, with_imported};
use crate::support::Sandbox;
use crate::support::model::{Reply, Scripted};
use crate::{Report, median_ms};

const RULE: &str = "[[rule]]\nid = 'colours'\ntext = 'Colours come from the design tokens.'\nresponse = 'nudge'\n\
                    paths = ['*.css']\njudge = true\n";

pub fn run(report: &mut Report) {
    one_nudge(report);
    imported_rules(report);
}

fn imported_rules(report: &mut Report) {
    let model = Scripted::start(|_| Reply::Hang);
    let sandboxes = [10, 2000].map(with_imported);
    let _hubs = sandboxes.each_ref().map(|sandbox| {
        sandbox.write(".handrail/config.toml", model.config_for("openai", 5));
        sandbox.start_hub()
    });
    let mut cases = sandboxes.each_ref().map(|sandbox| Case {
        name: "imported rules",
        command: sandbox.handrail(&["hook", "claude-code"]),
        payload: sandbox.payload("Bash", json!({"command": ORDINARY})),
        says: None,
        times: Vec::new(),
    });
    for _ in 0..WARM_UP + RUNS / 4 {
        for case in &mut cases {
            case.run_once();
            // Otherwise the hub's work on one check would be timed as part of the next.
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }
    assert!(!model.requests().is_empty(), "the rules are handed to the judge");
    let [few, many] = cases.map(|case| median_ms(case.times[WARM_UP..].to_vec()));
    report.row("With 2,000 imported rules on trial, and a judge", many / few, "x 10 of them", Some(2.0));
}

fn one_nudge(report: &mut Report) {
    let model = Scripted::start(|_| Reply::Hang);
    let [without, with] = [(); 2].map(|()| Sandbox::new());
    with.write(".handrail/config.toml", model.config_for("openai", 5));
    without.write(".handrail/config.toml", "format = 1\n");
    let _hubs = [&without, &with].map(|sandbox| {
        sandbox.write(".handrail/maps/design.toml", RULE);
        sandbox.start_hub()
    });
    let mut cases = [("no judge", &without), ("a judge that hangs", &with)].map(|(name, sandbox)| {
        let command = sandbox.handrail(&["hook", "claude-code"]);
        (sandbox, Case { name, command, payload: String::new(), says: None, times: Vec::new() })
    });
    for run in 0..WARM_UP + RUNS {
        // Each edit is new to the judge, so its queue fills and then overflows.
        let edit = json!({"file_path": "src/site.css", "old_string": "red", "new_string": format!("#{run:06}")});
        // The hub's share of the work falls on whichever runs next, so the order changes.
        cases.rotate_left(run % 3 % 2);
        for (sandbox, case) in &mut cases {
            case.payload = sandbox.payload("Edit", edit.clone());
            case.run_once();
        }
    }
    let handed_over = with.log().iter().filter(|check| check["judged"][0]["rule"] == "design/colours").count();
    assert!(handed_over == WARM_UP + RUNS && !model.requests().is_empty(), "every run is handed to the judge");
    cases.sort_by_key(|(_, case)| case.name);
    let [hanging, plain] = cases.map(|(_, case)| median_ms(case.times[WARM_UP..].to_vec()));
    report.row("Hook, whole process: an edit that a judged nudge rule selects, with no judge", plain, "ms", None);
    report.row("The same with a judge that hangs", hanging / plain, "x no judge", Some(1.25));
}
