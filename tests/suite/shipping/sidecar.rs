//! When the copy that agents launch is replaced, and when it is not.

use std::fs;

use super::*;
use crate::support::desktop::{Desktop, Group};
use crate::support::eventually;

#[test]
fn a_command_takes_up_an_upgrade_that_a_hook_may_not_and_nothing_goes_back_unasked() {
    let (sandbox, program) = set_up();
    make_later(&sandbox, &program);
    if is_root(&sandbox) {
        std::os::unix::fs::chown(&program, Some(65534), None).unwrap();
    }
    assert_hook_stops(&sandbox, sandbox.command("sh"));
    sandbox.write(".cargo/bin/.cargo-lock", "");
    sandbox.command(&program).arg("log").run().succeeded();
    assert_eq!(launched_version(&sandbox), VERSION, "neither an agent's file nor a build takes over");
    fs::remove_file(program.with_file_name(".cargo-lock")).unwrap();
    sandbox.command(&program).arg("log").run().succeeded();
    assert_eq!(launched_version(&sandbox), later_version());

    let older = install(&sandbox, "handrail", "forgotten");
    sandbox.command(&older).arg("log").run().succeeded();
    let init = || sandbox.command(&older).args(["init", "--yes", "--no-mcp"]).run().succeeded().stdout;
    assert_mentions(&init(), &[&format!("keep the later Handrail {}", later_version()), "delete ~/.handrail/bin/"]);
    assert_eq!(launched_version(&sandbox), later_version());
    fs::remove_file(copy_of(&sandbox)).unwrap();
    init();
    assert_eq!(launched_version(&sandbox), VERSION);

    // The first release kept no record of the original.
    fs::remove_file(sandbox.home.join(".handrail/state/sidecar.json")).unwrap();
    sandbox.command(&program).arg("log").run().succeeded();
    assert_eq!(launched_version(&sandbox), later_version());
}

#[test]
fn an_upgrade_that_does_not_run_is_not_taken_up_nor_tried_before_every_action() {
    let (sandbox, program) = set_up();
    fs::write(&program, "#!/bin/sh\necho tried >>~/tries\nexit 127\n").unwrap();
    (0..2).for_each(|_| drop(assert_hook_stops(&sandbox, shell_among_root_s_files(&sandbox))));
    assert_eq!((launched_version(&sandbox), sandbox.read("tries")), (VERSION.into(), "tried\n".into()));
}

#[test]
fn half_of_an_upgrade_is_not_taken_up() {
    let (sandbox, program) = set_up();
    make_file_later(&sandbox, &program);
    assert_hook_stops(&sandbox, shell_among_root_s_files(&sandbox));
    assert_eq!(launched_version(&sandbox), VERSION);
    make_file_later(&sandbox, &cli_beside(&program));
    sandbox.command(&program).arg("log").run().succeeded();
    assert_eq!(launched_version(&sandbox), later_version());
}

/// Leaves the home folder as 0.2.0 does when it takes up an upgrade: it knows of one program.
fn copy_as_one_file_release(sandbox: &Sandbox) {
    fs::remove_file(cli_beside(&copy_of(sandbox))).unwrap();
    let mut origin: Value = sandbox.read(".handrail/state/sidecar.json").parse().unwrap();
    origin.as_object_mut().unwrap().remove("cli").unwrap();
    sandbox.write(".handrail/state/sidecar.json", origin.to_string());
}

#[test]
fn a_sidecar_that_a_one_file_release_copied_fetches_its_other_half() {
    let (sandbox, program) = set_up();
    let cli = cli_beside(&copy_of(&sandbox));
    copy_as_one_file_release(&sandbox);
    assert_hook_stops(&sandbox, sandbox.command("sh"));
    assert!(cli.exists());

    // It may be needed before any hook has run.
    copy_as_one_file_release(&sandbox);
    assert_mentions(&sandbox.command(copy_of(&sandbox)).arg("log").run().succeeded().stdout, &["contract.md"]);
    assert!(cli.exists());

    // An original that has changed since may be an agent's work.
    fs::remove_file(&cli).unwrap();
    fs::write(cli_beside(&program), "#!/bin/sh\n").unwrap();
    assert_mentions(&sandbox.command(copy_of(&sandbox)).arg("log").run().stderr, &["handrail-cli, is missing"]);
}

#[test]
fn a_hook_leaves_an_upgrade_for_later_while_a_setup_runs() {
    let (sandbox, program) = set_up();
    make_later(&sandbox, &program);
    let setup = fs::File::open(sandbox.home.join(".handrail/run/setup.lock")).unwrap();
    setup.lock().unwrap();
    assert_hook_stops(&sandbox, shell_among_root_s_files(&sandbox));
    assert_eq!(launched_version(&sandbox), VERSION);
    setup.unlock().unwrap();
    assert_hook_stops(&sandbox, shell_among_root_s_files(&sandbox));
    assert_eq!(launched_version(&sandbox), later_version());
}

#[test]
fn the_app_alone_says_how_to_get_the_sidecar() {
    let sandbox = Sandbox::new();
    let (app, log) = (install(&sandbox, "handrail-app", ".cargo/bin"), sandbox.home.join(".handrail/logs/app.log"));
    let desktop = Desktop::start(&sandbox);
    let _app = Group::start(desktop.command(app).arg("--background"));
    let advice = "`cargo install` with `handrail`";
    eventually("the advice", || fs::read_to_string(&log).ok()?.contains(advice).then_some(()));
}
