//! The sidecar and `handrail-cli` behind one command, and what happens when the second is missing or different.

use std::fs;

use super::*;
use crate::spend::{paid, trusting};
use crate::support::mcp::{Guard, HandPlayed, Peer, text};

fn guard_from(sandbox: &Sandbox, sidecar: &Path) -> (Guard, Peer) {
    let server = HandPlayed::new(sandbox);
    let mut command = sandbox.command(sidecar);
    command.args(["guard", "--server", "demo", "--"]).args(server.command());
    (Guard::spawn(sandbox, "demo", &mut command), server.connect())
}

/// As an upgrade does, it puts a new file in the old one's place.
fn replace_cli(sandbox: &Sandbox, sidecar: &Path, script: &str) {
    let source = sandbox.write("script", format!("#!/bin/sh\n{script}\n"));
    sandbox.command("install").args([&source, &cli_beside(sidecar)]).run().succeeded();
}

#[test]
fn help_and_mistakes_name_the_command_that_people_type() {
    let sandbox = Sandbox::new();
    for program in ["handrail", "handrail-cli"] {
        let run = |words: &[&str]| sandbox.command(binary(program)).args(words).run();
        assert_mentions(&run(&["guard", "--help"]).succeeded().stdout, &["Usage: handrail guard", "--remote"]);
        let mistake = run(&["guard", "--server"]);
        assert_eq!(mistake.code, 2);
        let all = [run(&["--help"]).stdout, run(&["completions", "zsh"]).stdout, run(&["nonsense"]).stderr].concat();
        assert_mentions(&all, &["Usage: handrail [OPTIONS]", "#compdef handrail\n"]);
        assert!(!all.contains("handrail-cli") && !all.contains("(ledger)"), "{all}");
        assert_eq!(run(&["-V"]).stdout, run(&["--version"]).stdout);
    }
}

#[test]
fn without_its_other_half_the_sidecar_says_so_and_still_checks_calls() {
    let sandbox = Sandbox::with_house_rules();
    let sidecar = install(&sandbox, "handrail", "alone");
    fs::remove_file(cli_beside(&sidecar)).unwrap();
    for words in [&["status"][..], &["guard", "--server", "crm", "--remote", "http://127.0.0.1:1/mcp"]] {
        let failed = sandbox.command(&sidecar).args(words).run();
        assert_eq!(failed.code, 1);
        assert_mentions(&failed.stderr, &["alone/handrail-cli, is missing", "Install Handrail again"]);
    }

    let hook = |command: &str, variables: &[(&str, &str)]| {
        let mut hook = sandbox.command(&sidecar);
        hook.args(["hook", "claude-code", "--fail-closed"]).envs(variables.iter().copied());
        hook.run_with(sandbox.payload("Bash", json!({"command": command}))).succeeded().stdout
    };
    assert_mentions(&hook("echo signed > contract.md", &[]), &["deny", "Contracts are never written"]);
    assert_eq!(hook("touch notes.md", &[]), "");
    // Only the missing program could fetch this team's rules.
    assert_mentions(&hook("touch notes.md", &[("HANDRAIL_KEY", "dummy")]), &["deny", "team's rules cannot be fetched"]);
}

#[test]
fn a_running_guard_pays_through_a_new_ledger_program_and_stops_a_payment_that_gets_no_answer() {
    let sandbox = trusting("");
    let sidecar = install(&sandbox, "handrail", "installed");
    let (mut guard, mut server) = guard_from(&sandbox, &sidecar);
    make_later(&sandbox, &sidecar);
    guard.client.send(paid(1, 1));
    assert_eq!(server.receive(), paid(1, 1));

    // The real program, asked as by a guard whose requests it no longer understands.
    replace_cli(&sandbox, &sidecar, &format!("exec '{}' ledger 0", binary("handrail-cli").display()));
    assert_mentions(&text(&guard.client.request(paid(2, 1))), &["Nothing is paid", "must be restarted"]);
    replace_cli(&sandbox, &sidecar, "exit 0");
    assert_mentions(&text(&guard.client.request(paid(3, 1))), &["Nothing is paid", "ended with no answer"]);
    replace_cli(&sandbox, &sidecar, "exec sleep 100");
    assert_mentions(&text(&guard.client.request(paid(4, 1))), &["Nothing is paid", "did not answer in time"]);
    fs::remove_file(cli_beside(&sidecar)).unwrap();
    assert_mentions(&text(&guard.client.request(paid(5, 1))), &["Nothing is paid", "is missing"]);
    guard.assert_nothing_reached(&mut server);
}
