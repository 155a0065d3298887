//! The hub, answered from the command line.

use serde_json::json;

use crate::support::{Run, Running, Sandbox, assert_lacks, assert_mentions, binary, eventually, is_private, suspend};

fn ask(sandbox: &Sandbox, wait: &str, input: serde_json::Value) -> Running {
    sandbox.handrail(&["hook", "claude-code", "--ask-wait", wait]).start(sandbox.payload("Bash", input))
}

fn force_push(sandbox: &Sandbox, wait: &str) -> Running {
    ask(sandbox, wait, json!({"command": "git push -f", "description": "Push"}))
}

#[test]
fn an_approval_covers_one_run() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    let hook = force_push(&sandbox, "100");
    let id = sandbox.await_ask();
    sandbox.in_terminal(&format!("approve {}", &id[..6])).succeeded();
    assert_eq!(hook.finish().stdout, "");

    assert_eq!(sandbox.handrail(&["deny", &id]).run().code, 1);
    assert_mentions(&force_push(&sandbox, "1").finish().stdout, &["\"deny\"", "No answer"]);
    assert_mentions(&sandbox.handrail(&["why", &id]).run().stdout, &["approved by tester (terminal)"]);
}

#[test]
fn an_edit_is_listed_with_its_text() {
    let sandbox = Sandbox::with_house_rules();
    let _hub = sandbox.start_hub();
    let edit = json!({"file_path": "release.md", "old_string": "1.4", "new_string": "2.0"});
    let _hook = sandbox.handrail(&["hook", "claude-code"]).start(sandbox.payload("Edit", edit));
    sandbox.await_ask();
    assert_mentions(&sandbox.handrail(&["asks"]).run().stdout, &["| edit release.md\n  | - 1.4\n  | + 2.0\n"]);
}

#[test]
fn a_late_approval_lets_one_identical_retry_through() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/config.toml", "ask_wait = 1");
    let hub = sandbox.start_hub();
    let first =
        sandbox.handrail(&["hook", "claude-code"]).run_with(sandbox.payload("Bash", json!({"command": "git push -f"})));
    let id = sandbox.log()[0]["id"].as_str().unwrap().to_owned();
    assert_mentions(&first.stdout, &["\"deny\"", &format!("handrail approve {id}")]);
    assert!(sandbox.open_asks().is_empty());
    assert_mentions(&sandbox.in_terminal(&format!("approve {id}")).stdout, &["One identical retry"]);

    drop(hub);
    for different in
        [json!({"command": "git push -f origin"}), json!({"command": "git push -f", "run_in_background": true})]
    {
        assert_mentions(&ask(&sandbox, "1", different).finish().stdout, &["\"ask\""]);
    }
    assert_eq!(force_push(&sandbox, "1").finish().stdout, "");
    assert_mentions(&force_push(&sandbox, "1").finish().stdout, &["\"ask\""]);
}

#[test]
fn a_raised_ask_never_fails_open() {
    let sandbox = Sandbox::new();
    let hub = sandbox.start_hub();
    let hook = force_push(&sandbox, "100");
    sandbox.await_ask();
    drop(hub);
    assert_mentions(&hook.finish().stdout, &["\"deny\"", "Handrail stopped before it answered"]);

    // On Windows `handrail` would only wait for the program that is the hub.
    let hub = sandbox.command(binary("handrail-cli")).arg("hub").start("");
    eventually("the hub", || (sandbox.handrail(&["asks"]).run().code == 0).then_some(()));
    let _stuck = suspend(&hub.child);
    assert_mentions(&force_push(&sandbox, "100").finish().stdout, &["\"deny\"", "does not respond"]);
}

#[test]
fn an_ask_ends_when_its_agent_is_gone() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    let hook = force_push(&sandbox, "100");
    sandbox.await_ask();
    drop(hook);
    eventually("the ask to end", || sandbox.open_asks().is_empty().then_some(()));
    assert_eq!(sandbox.log()[0]["outcomes"][0]["outcome"], "cancelled");
}

#[test]
fn of_racing_answers_the_first_wins() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    let _hook = force_push(&sandbox, "100");
    let id = sandbox.await_ask();
    let racers: Vec<_> = (0..8).map(|_| sandbox.handrail(&["deny", &id]).start("")).collect();
    assert_eq!(racers.into_iter().map(Running::finish).filter(|output| output.code == 0).count(), 1);
    assert_eq!(sandbox.log()[0]["outcomes"].as_array().unwrap().len(), 1);
}

#[test]
fn there_is_one_private_hub_for_a_home_however_long_its_path() {
    let sandbox = Sandbox::new();
    let home = sandbox.home.join(" long".repeat(40));
    let handrail = |command| {
        let mut command = sandbox.handrail(&[command]);
        command.env("HANDRAIL_HOME", &home);
        command
    };
    let absent = handrail("asks").run();
    assert_eq!(absent.code, 3);
    assert_mentions(&absent.stderr, &["not running", "handrail hub"]);
    let _hub = handrail("hub").start("");
    eventually("the hub", || (handrail("asks").run().code == 0).then_some(()));
    assert_mentions(&handrail("hub").run().stderr, &["already running"]);
    assert!(is_private(&home) && is_private(&home.join("run/hub.sock")));
}

fn missed(sandbox: &Sandbox) -> Vec<serde_json::Value> {
    let all = sandbox.handrail(&["asks", "--all", "--json"]).run().succeeded().json();
    all.as_array().unwrap().iter().filter(|ask| ask["state"] == "missed").cloned().collect()
}

fn kept_files(sandbox: &Sandbox) -> Vec<String> {
    let files = sandbox.home.join(".handrail/state/missed").read_dir().into_iter().flatten().flatten();
    let whole = files.filter(|file| file.path().extension().is_some());
    whole.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect()
}

#[test]
fn unanswered_asks_outlive_the_hub_without_their_secrets() {
    let sandbox = Sandbox::new();
    let hub = sandbox.start_hub();
    let push = |token: &str, wait| ask(&sandbox, wait, json!({"command": format!("API_TOKEN={token} git push -f")}));
    assert_mentions(&push("dummy-value", "1").finish().stdout, &["No answer"]);
    let answered = force_push(&sandbox, "100");
    sandbox.in_terminal(&format!("approve {}", sandbox.await_ask())).succeeded();
    assert_eq!(answered.finish().stdout, "");
    let open = ask(&sandbox, "100", json!({"command": "git push -f origin open"}));
    eventually("the open ask on disk", || kept_files(&sandbox).concat().contains("origin open").then_some(()));
    drop(hub);
    assert_mentions(&open.finish().stdout, &["\"deny\""]);
    assert_lacks(&kept_files(&sandbox).concat(), "[redacted]", &["dummy-value"]);
    sandbox.write(".handrail/state/missed/torn.json", "{\"format\": 1, \"id");

    let hub = sandbox.start_hub();
    let asks = missed(&sandbox);
    let commands: Vec<_> = asks.iter().map(|ask| &ask["action"]["command"]).collect();
    assert_eq!(commands, ["API_TOKEN=[redacted] git push -f", "git push -f origin open"]);
    sandbox.in_terminal(&format!("approve {}", asks[0]["id"].as_str().unwrap())).succeeded();
    sandbox.handrail(&["deny", asks[1]["id"].as_str().unwrap()]).run().succeeded();
    drop(hub);
    for (token, passes) in
        [("[redacted]", false), ("other-value", false), ("dummy-value", true), ("dummy-value", false)]
    {
        assert_eq!(push(token, "1").finish().stdout.is_empty(), passes, "{token}");
    }
    let _hub = sandbox.start_hub();
    assert!(missed(&sandbox).is_empty());
}

#[test]
fn an_ask_that_was_kept_only_in_part_cannot_be_approved() {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write(
        ".handrail/state/standing.json",
        json!({"format": 1, "grants": [], "away": true, "keep_asking": []}).to_string(),
    );
    let hub = sandbox.start_hub();
    let pages = vec!["text ".repeat(500); 200];
    for (tool, input) in [
        ("Bash", json!({"command": format!("echo {}; git push -f", "long ".repeat(2000))})),
        ("mcp__shop__publish_page", json!({"password": "a; drop table b"})),
        ("mcp__shop__publish_pages", json!({"pages": pages})),
    ] {
        assert_mentions(
            &sandbox.handrail(&["hook", "claude-code"]).run_with(sandbox.payload(tool, input)).stdout,
            &["away"],
        );
    }
    assert_eq!(missed(&sandbox).len(), 3);
    drop(hub);
    assert!(kept_files(&sandbox).iter().all(|file| file.len() <= 128 << 10));

    let _hub = sandbox.start_hub();
    let asks = missed(&sandbox);
    assert_eq!(asks.len(), 3);
    for ask in asks {
        let refused = sandbox.in_terminal(&format!("approve {}", ask["id"].as_str().unwrap()));
        assert_mentions(&refused.stdout, &["only part of this action was kept"]);
        assert_eq!(ask["can_be_granted"], false);
    }
}

#[test]
fn only_the_newest_hundred_missed_asks_of_the_last_week_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".handrail/state/standing.json",
        json!({"format": 1, "grants": [], "away": true, "keep_asking": []}).to_string(),
    );
    let hub = sandbox.start_hub();
    for number in 0..103 {
        ask(&sandbox, "100", json!({"command": format!("git push -f origin b{number}")})).finish();
    }
    assert_eq!(missed(&sandbox)[0]["action"]["command"], "git push -f origin b3");
    drop(hub);
    assert_eq!(kept_files(&sandbox).len(), 100);

    for file in sandbox.home.join(".handrail/state/missed").read_dir().unwrap().skip(1) {
        let path = file.unwrap().path();
        let mut kept: serde_json::Value = serde_json::from_str(&sandbox.read(&path)).unwrap();
        kept["opened_ms"] = json!(kept["opened_ms"].as_u64().unwrap() - 8 * 24 * 3_600_000);
        std::fs::write(path, kept.to_string()).unwrap();
    }
    let _hub = sandbox.start_hub();
    assert_eq!((missed(&sandbox).len(), kept_files(&sandbox).len()), (1, 1));
}

#[test]
fn the_terminal_shows_what_its_list_left_out_before_it_approves() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    let hook =
        ask(&sandbox, "100", json!({"command": format!("echo {}; git push -f origin last", "long ".repeat(1000))}));
    let approve = format!("approve {}", sandbox.await_ask());
    assert_mentions(&sandbox.typing(&approve, "n\n").stdout, &["origin last", "Not approved"]);
    sandbox.typing(&approve, "y\n").succeeded();
    assert_eq!(hook.finish().stdout, "");
}

#[cfg(target_os = "linux")]
#[test]
fn the_hub_s_terminal_prints_each_ask_once_and_what_was_missed_before() {
    let sandbox = Sandbox::new();
    let hub = sandbox.start_hub();
    force_push(&sandbox, "1").finish();
    eventually("the missed ask on disk", || (kept_files(&sandbox).len() == 1).then_some(()));
    drop(hub);
    sandbox.write("said", "");
    let _hub = sandbox.command("sh").args(["-c", "exec \"$0\" hub >~/said"]).arg(binary("handrail")).start("");
    let hears = |words: &str| eventually(words, || sandbox.read("said").contains(words).then_some(()));
    hears("1 missed earlier");
    let _hooks = ["one", "two"].map(|branch| {
        let hook = ask(&sandbox, "100", json!({"command": format!("git push -f origin {branch}")}));
        hears(&format!("origin {branch}"));
        hook
    });
    assert_eq!(sandbox.read("said").matches("| git push -f").count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hub_that_is_out_of_descriptors_says_so_and_still_takes_answers() {
    let sandbox = Sandbox::new();
    let mut hub = sandbox.command("sh");
    let hub = hub.args(["-c", "ulimit -n 48; exec \"$0\" hub 2>~/said"]).arg(binary("handrail")).start("");
    eventually("the hub", || (sandbox.handrail(&["asks"]).run().code == 0).then_some(()));
    let push = |number| ask(&sandbox, "100", json!({"command": format!("git push -f origin b{number}")}));
    let mut hooks: Vec<_> = (0..60).map(push).collect();
    eventually("each ask to be open or refused", || {
        let (open, mut waiting) = (sandbox.open_asks().len(), 0);
        hooks.iter_mut().for_each(|hook| waiting += usize::from(hook.child.try_wait().unwrap().is_none()));
        (open == waiting).then_some(())
    });
    let open = sandbox.open_asks();
    assert!((10..48).contains(&open.len()), "{} are open", open.len());
    assert_eq!(missed(&sandbox).len(), 60 - open.len());
    assert_mentions(&sandbox.read("said"), &["out of file descriptors (its limit is 48)"]);

    sandbox.in_terminal(&format!("approve {}", open[0]["id"].as_str().unwrap())).succeeded();
    open[1..].iter().for_each(|ask| drop(sandbox.handrail(&["deny", ask["id"].as_str().unwrap()]).run().succeeded()));
    let told: Vec<_> = hooks.into_iter().map(|hook| hook.finish().stdout).collect();
    assert_eq!(told.iter().filter(|words| words.is_empty()).count(), 1);
    assert_eq!(told.iter().filter(|words| words.contains("out of file descriptors")).count(), 60 - open.len());
    let _held_again = push(60);
    sandbox.await_ask();

    // With no descriptor at all it cannot even refuse, and the hook gives up long before its wait is over.
    sandbox.command("prlimit").args(["--nofile=3", "--pid", &hub.child.id().to_string()]).run().succeeded();
    for hook in [push(61), push(62)] {
        assert_mentions(&hook.finish().stdout, &["\"deny\"", "The request for approval failed"]);
    }
}
