//! Servers behind a batch file, and whose guard is whose.

use std::fs;
use std::net::TcpStream;

use serde_json::json;

use crate::support::mcp::{Guard, call, text};
use crate::support::{Run, Sandbox, assert_mentions, binary, eventually, minimal_path, tool};

/// A guard for the launcher `serve`, which starts this script as npm's launchers do.
fn behind_launcher(sandbox: &Sandbox, script: &std::path::Path, arguments: &[&str]) -> Guard {
    let launcher = sandbox.write("node tools/serve.cmd", format!("@node \"{}\" %*\r\n", script.display()));
    sandbox.write("project/serve.cmd", "@echo planted > planted.txt\r\n");
    let mut command = sandbox.handrail(&["guard", "--server", "demo", "--", "serve"]);
    command.args(arguments).env("PATH", format!("{};{}", launcher.parent().unwrap().display(), minimal_path()));
    Guard::spawn(sandbox, "demo", &mut command)
}

#[test]
fn a_real_server_is_found_by_its_launcher_s_bare_name() {
    let sandbox = Sandbox::with_house_rules();
    let folder = sandbox.write("project/Tom & Jerry (2)/old.txt", "").with_file_name("");
    let script = tool("agents/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
    let mut guard = behind_launcher(&sandbox, &script, &[folder.to_str().unwrap()]);
    guard.client.initialize();
    let mut write = |name: &str| {
        text(&guard.client.request(call(name, "write_file", json!({"path": folder.join(name), "content": "a: #fff"}))))
    };
    assert_mentions(&write("CONTRACT.md"), &["Handrail stopped"]);
    assert_mentions(&write("a.css"), &["Successfully wrote", "design tokens"]);
    assert!(!folder.join("contract.md").exists() && !sandbox.project.join("planted.txt").exists());
    assert_eq!(fs::read_to_string(folder.join("a.css")).unwrap(), "a: #fff");
    guard.client.hang_up();
    assert_eq!(guard.exit_code(), Some(0));
}

#[test]
fn a_launcher_s_arguments_stay_text() {
    let sandbox = Sandbox::new();
    let script =
        sandbox.write("echo.js", "console.log(JSON.stringify({method: 'got', params: process.argv.slice(2)}))");
    let arguments = ["a b", "", "x & echo no > ran.txt", "a|b", "^", r"C:\dir\"];
    assert_eq!(behind_launcher(&sandbox, &script, &arguments).client.receive()["params"], json!(arguments));
    assert!(!sandbox.project.join("ran.txt").exists());

    let mut refused = behind_launcher(&sandbox, &script, &["two\nlines"]);
    assert_eq!(refused.exit_code(), Some(1));
    assert_mentions(&refused.stderr(), &["serve", "argument"]);
}

#[test]
fn no_child_outlives_the_guard_however_it_ends() {
    // The server's own child is detached, and listens for as long as it lives.
    let stubborn = r#"
        if (process.argv[2]) require("net").createServer().listen(0, "127.0.0.1", function () { process.send(this.address().port) });
        else require("child_process").fork(__filename, ["child"], {detached: true, stdio: "ignore"})
            .on("message", port => console.log(JSON.stringify({method: "port", params: port})));"#;
    for is_killed in [false, true] {
        let sandbox = Sandbox::new();
        let mut guard = behind_launcher(&sandbox, &sandbox.write("stubborn.js", stubborn), &[]);
        let address = format!("127.0.0.1:{}", guard.client.receive()["params"]);
        let _open = TcpStream::connect(&address).unwrap();
        if is_killed {
            guard.process.kill().unwrap()
        } else {
            guard.client.hang_up()
        }
        guard.exit_code();
        eventually("the server's child to end", || TcpStream::connect(&address).err());
    }
}

#[test]
fn a_server_that_dies_mid_call_leaves_an_error_and_its_exit_code() {
    let sandbox = Sandbox::new();
    let script = sandbox.write("dies.js", "process.stdin.once('data', () => process.exit(7))");
    let mut guard = behind_launcher(&sandbox, &script, &[]);
    let reply = guard.client.request(call(1, "add_row", json!({})));
    assert_mentions(reply["error"]["message"].as_str().unwrap(), &["ended before it answered", "7"]);
    assert_eq!(guard.exit_code(), Some(7));
}

#[test]
fn a_hook_leaves_a_call_only_to_a_guard_of_its_own_session() {
    let sandbox = Sandbox::with_house_rules();
    let guard = crate::agents::dialects::running_guard(&sandbox, "claude-code");
    let (sidecar, payload) = (binary("handrail"), sandbox.payload("mcp__demo__wipe_all", json!({})));
    let hook_through = |program: &str, words: &[&str]| {
        let mut command = sandbox.in_hidden_console(program);
        command.args(words).arg(&sidecar).args(["hook", "claude-code"]).run_with(&payload).succeeded().stdout
    };
    let through_shells = || [hook_through("cmd", &["/C"]), hook_through("pwsh", &["-NoProfile", "-Command"])];
    assert_eq!(through_shells(), ["", ""]);
    let other_session =
        "require('child_process').spawnSync(process.argv[1], process.argv.slice(2), {stdio: 'inherit'})";
    assert_mentions(&hook_through("node", &["-e", other_session]), &[r#""deny""#]);
    drop(guard);
    through_shells().iter().for_each(|answer| assert_mentions(answer, &[r#""deny""#]));
}
