//! The hook as a whole process, beside `cat` with the same input. They take turns, so that noise falls on both.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{Run, Sandbox, binary, tool};
use crate::{Report, drop_from_cache, installed, median_ms};

pub const WARM_UP: usize = 50;
pub const RUNS: usize = 1000;
pub const ORDINARY: &str = "cargo test --workspace 2>&1 | tail -20";

pub struct Case {
    pub name: &'static str,
    pub command: Command,
    pub payload: String,
    /// `None` for silence.
    pub says: Option<&'static str>,
    pub times: Vec<Duration>,
}

/// The median time of each case in ms, after they have taken turns that many times.
pub fn in_turns<const N: usize>(mut cases: [Case; N], runs: usize) -> [f64; N] {
    (0..runs + runs / 20).for_each(|_| cases.iter_mut().for_each(Case::run_once));
    cases.map(|case| median_ms(case.times[runs / 20..].to_vec()))
}

impl Case {
    pub fn run_once(&mut self) {
        let started = Instant::now();
        let mut child = self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(self.payload.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        self.times.push(started.elapsed());
        let said = String::from_utf8(output.stdout).unwrap();
        assert!(self.says.map_or(said.is_empty(), |says| said.contains(says)), "{}: {said}", self.name);
    }
}

fn with_rules(maps: usize, rules_in_each: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for map in 0..maps {
        let selectors =
            ["programs = ['deploy-N']", "paths = ['area-N/**']", "tools = ['create_N']\nwhen = 'args.amount > 9'"];
        let rule = |(n, selector): (usize, &&str)| {
            let selector = selector.replace('N', &format!("{map}-{n}"));
            format!(
                "[[rule]]\nid = 'r{n}'\ntext = 'A rule of the usual length, number {n}.'\nresponse = 'ask'\n{selector}\n"
            )
        };
        let rules: String = selectors.iter().cycle().take(rules_in_each).enumerate().map(rule).collect();
        sandbox.write(format!(".handrail/maps/m{map}.toml"), rules);
    }
    sandbox
}

/// With what `rules import` makes of a policy of that many sentences. They are all on trial, and most need a judge.
pub fn with_imported(rules: usize) -> Sandbox {
    const SENTENCES: [&str; 10] = [
        "Always run the tests of service # before you merge a branch.",
        "Never use a raw colour in the styles of component #.",
        "Prefer small functions with clear names in module #.",
        "Never edit `generated/#/` by hand.",
        "Do not promise customers of plan # a delivery date.",
        "Use `pnpm` instead of `npm` for package #.",
        "In `src/area-#`, always handle errors where they happen.",
        "Never run `make deploy-#`.",
        "Always explain a change to contract # to its owner.",
        "Never log the personal data of tenant # in an exception.",
    ];
    let sandbox = Sandbox::new();
    let line = |(n, sentence): (usize, &&str)| format!("- {}\n", sentence.replace('#', &n.to_string()));
    let policy: String = SENTENCES.iter().cycle().take(rules).enumerate().map(line).collect();
    let policy = sandbox.write("project/policy.md", format!("# Policy\n\n{policy}"));
    sandbox.handrail(&["rules", "import", "--no-model", "--trial"]).arg(policy).run().succeeded();
    assert_eq!(sandbox.read(".handrail/maps/policy.toml").matches("learning = true").count(), rules);
    sandbox
}

pub fn run(report: &mut Report) {
    let sandbox = Sandbox::new();
    let size = installed(&sandbox).metadata().unwrap().len() as f64 / f64::from(1 << 20);
    report.row("The file that agents launch", size, "MiB", Some(12.0));
    usual_actions(report);
    other_agents(report);
    after_a_restart(report);
    beside_the_peer(report);
    largest_commands(report);
    if let Some(other) = std::env::var_os("HANDRAIL_BENCH_BESIDE") {
        beside_another_build(report, other.into());
    }
}

/// Qwen Code's hook starts a timer, and a plugin starts the hook from inside Node.
fn other_agents(report: &mut Report) {
    let sandbox = Sandbox::with_house_rules();
    let program = installed(&sandbox);
    let case = |name, tool, says| {
        let mut command = sandbox.command(&program);
        command.args(["hook", name]);
        let mut payload = json!({"tool_name": tool, "tool_input": {"command": ORDINARY}, "cwd": sandbox.project});
        payload["hook_event_name"] = if name == "custom" { "before" } else { "PreToolUse" }.into();
        Case { name, command, payload: payload.to_string(), says, times: Vec::new() }
    };
    let cases = [
        case("claude-code", "Bash", None),
        case("custom", "shell", Some("pass")),
        case("qwen", "run_shell_command", None),
    ];
    let [usual, neutral, timed] = in_turns(cases, RUNS);
    report.row("A command that passes, in the neutral payload", neutral / usual, "x Claude Code's", None);
    report.row("The same in an agent with a short time limit", timed / usual, "x Claude Code's", None);

    sandbox.write(".pi/agent/auth.json", "{}");
    sandbox.handrail(&["init", "--yes", "--clients", "pi"]).run().succeeded();
    let plugin = sandbox.write("plugin.mjs", sandbox.read(".pi/agent/extensions/handrail.js"));
    let script = r#"const [, plugin, command] = process.argv, on = {}, times = [[], []];
        const { execFile } = await import("node:child_process");
        (await import(plugin)).default({ on: (event, handle) => (on[event] = handle) });
        const call = () => on.tool_call({ toolName: "bash", input: { command } }, { cwd: process.cwd() });
        const cat = () => new Promise((done) => execFile("/bin/cat", () => done()).stdin.end(command));
        for (let run = 0; run < 600; run++) {
          const started = performance.now();
          if (await [call, cat][run % 2]()) throw "refused";
          times[run % 2].push(performance.now() - started);
        }
        const [ours, empty] = times.map((all) => all.sort((a, b) => a - b)[all.length / 2]);
        console.log(ours / empty);"#;
    let mut node = sandbox.command("node");
    let ratio = node.args(["--input-type=module", "-e", script]).arg(plugin).arg(ORDINARY).run().succeeded().json();
    report.row("The same through the plugin", ratio.as_f64().unwrap(), "x `cat` from Node", Some(1.5));
}

/// Shows what a change costs, such as linking something large.
fn beside_another_build(report: &mut Report, other: PathBuf) {
    let sandboxes = [(); 2].map(|()| Sandbox::with_house_rules());
    let cases = [(binary("handrail"), &sandboxes[0]), (other, &sandboxes[1])].map(|(program, sandbox)| {
        // Both are copied, since how a file came into the page cache changes how fast it is mapped.
        let copy = sandbox.home.join("handrail");
        std::fs::copy(program, &copy).unwrap();
        let (mut command, payload) = (sandbox.command(copy), sandbox.payload("Bash", json!({"command": "cargo test"})));
        command.args(["hook", "claude-code"]);
        Case { name: "a command that passes", command, payload, says: None, times: Vec::new() }
    });
    let [own, other] = in_turns(cases, RUNS);
    report.row("Hook, whole process: a command that passes", own / other, "x the other build", None);
}

/// Commands just under the limit of 1 MiB, each with a danger in it that must still be blocked.
fn largest_commands(report: &mut Report) {
    let sandbox = Sandbox::new();
    let time = |unit: &str| {
        let command = format!("git reset --hard\n{}", unit.repeat(((1 << 20) - 64) / unit.len()));
        let started = Instant::now();
        assert_ne!(sandbox.check(json!({"kind": "shell", "command": command}))["verdict"], "allow", "{unit}");
        started.elapsed()
    };
    let slowest = ["a|", "a;", "$(", "{a,b}", "cd a;", "rm -rf a/b ", "a=$a$a;", "echo a|cat|", "cat <<A\n$("]
        .map(time)
        .into_iter()
        .max();
    report.row("The slowest of nine hostile commands of 1 MiB", slowest.unwrap().as_secs_f64(), "s", None);
}

pub fn hook(sandbox: &Sandbox) -> Command {
    let mut hook = sandbox.command(installed(sandbox));
    hook.args(["hook", "claude-code"]);
    hook
}

/// A program that the system has read back from the disk is cached in smaller pieces, which take longer to map.
fn after_a_restart(report: &mut Report) {
    let sandbox = Sandbox::with_house_rules();
    let (hook, payload) = (hook(&sandbox), sandbox.payload("Bash", json!({"command": ORDINARY})));
    drop_from_cache(&sandbox, hook.get_program().as_ref());
    let cases = [(sandbox.command("/bin/cat"), Some("cargo")), (hook, None)].map(|(command, says)| Case {
        name: "after a restart",
        command,
        payload: payload.clone(),
        says,
        times: Vec::new(),
    });
    let [cat, hook] = in_turns(cases, RUNS);
    report.row("A command that passes, with the sidecar cached as after a restart", hook / cat, "x `cat`", Some(1.5));
}

/// In turns of its own, since starting Node empties the processor's caches for whatever runs next.
fn beside_the_peer(report: &mut Report) {
    let sandbox = Sandbox::with_house_rules();
    let peer = || {
        let mut peer = sandbox.command(tool("peers/node_modules/.bin/cc-safety-net"));
        peer.args(["hook", "--coding-cli"]);
        peer
    };
    for (name, command, says) in
        [("a command that passes", ORDINARY, None), ("a command that is stopped", "rm -rf ~", Some("\"deny\""))]
    {
        let payload = sandbox.payload("Bash", json!({"command": command}));
        let cases = [hook(&sandbox), peer()].map(|command| Case {
            name,
            command,
            payload: payload.clone(),
            says,
            times: Vec::new(),
        });
        let [own, peer] = in_turns(cases, 51);
        report.row(&format!("cc-safety-net: {name}"), peer / own, "x our hook", None);
    }
}

fn usual_actions(report: &mut Report) {
    let (house, few, many) = (Sandbox::with_house_rules(), with_rules(1, 10), with_rules(50, 20));
    let (few_imported, many_imported) = (with_imported(10), with_imported(2000));
    house.write("project/.git/HEAD", "ref: refs/heads/main\n");
    let unsaved = Sandbox::with_house_rules();
    unsaved.write("project/.git/HEAD", "ref: refs/heads/main\n");
    crate::stakes::without_checkpoints(&unsaved);
    let ordinary = json!({"command": ORDINARY, "description": "Run the tests"});
    let edit = json!({"file_path": "src/site.css", "old_string": "red", "new_string": "#f00"});
    let case = |name, sandbox: &Sandbox, tool, input: &serde_json::Value, says| Case {
        name,
        command: hook(sandbox),
        payload: sandbox.payload(tool, input.clone()),
        says,
        times: Vec::new(),
    };
    let mut cases = [
        Case { command: house.command("/bin/cat"), ..case("`cat`", &house, "Bash", &ordinary, Some("cargo")) },
        case("a command that passes", &house, "Bash", &ordinary, None),
        case("the same with checkpoints off", &unsaved, "Bash", &ordinary, None),
        case("a command that is stopped", &house, "Bash", &json!({"command": "rm -rf ~"}), Some("\"deny\"")),
        case("a file read", &house, "Read", &json!({"file_path": "src/main.rs"}), None),
        case("an edit that a `when` with a pattern nudges", &house, "Edit", &edit, Some("design tokens")),
        case("10 rules", &few, "Bash", &ordinary, None),
        case("1,000 rules", &many, "Bash", &ordinary, None),
        case("10 imported rules", &few_imported, "Bash", &ordinary, None),
        case("2,000 imported rules", &many_imported, "Bash", &ordinary, None),
    ];
    for _ in 0..WARM_UP + RUNS {
        cases.iter_mut().for_each(Case::run_once);
    }
    assert_eq!(house.log().len(), 4 * (WARM_UP + RUNS), "every run is journaled");
    let [(_, cat), hooks @ .., (_, few), (_, many), (_, few_imported), (_, many_imported)] =
        cases.map(|case| (case.name, median_ms(case.times[WARM_UP..].to_vec())));
    report.row("`cat`, whole process", cat, "ms", None);
    for (name, time) in hooks {
        report.row(&format!("The hook: {name}"), time / cat, "x `cat`", Some(1.5));
    }
    report.row("With 1,000 rules in 50 maps", many / few, "x 10 rules", Some(1.2));
    report.row("With 2,000 imported rules on trial", many_imported / few_imported, "x 10 of them", Some(2.0));
}
