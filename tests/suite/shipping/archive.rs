//! The command line's archive. These programs are not static: `cargo xtask package` tries the real ones in a bare root.

use std::fs;

use super::*;

#[test]
fn the_archive_sets_up_agents_that_stay_guarded_once_it_is_deleted() {
    let sandbox = Sandbox::with_house_rules();
    install_claude_code(&sandbox);
    let made = package(&sandbox, &["--only", "archive", "--no-bare-root"]).succeeded().stdout;
    let entries = sandbox.command("tar").args(["-tvf", made.trim()]).run().succeeded().stdout;
    let is_root_s = |entry: &str| ["-rw-r--r-- 0/0 ", "-rwxr-xr-x 0/0 "].iter().any(|start| entry.starts_with(start));
    assert!(entries.lines().all(is_root_s), "{entries}");
    assert_mentions(&entries, &["/README.txt\n", "/manual/reference/install.md\n"]);

    sandbox.command("tar").args(["-xf", made.trim()]).current_dir(&sandbox.home).run().succeeded();
    let folder = sandbox.home.join(format!("handrail-{VERSION}-linux-{}", std::env::consts::ARCH));
    assert_has_licences(&folder);
    let init = sandbox.command(folder.join("handrail")).args(["init", "--yes", "--no-mcp"]).run().succeeded();
    assert_mentions(&init.stdout, &["refused a test call", NOT_ON_PATH]);
    fs::remove_dir_all(folder).unwrap();
    let copy = copy_of(&sandbox);
    let refusal = assert_hook_stops(&sandbox, sandbox.command("sh"));
    assert_mentions(&refusal, &["handrail override", &format!("can run it as {}", copy.display())]);

    // The person does as `init` says.
    let on_path = |program: &str| {
        let mut command = sandbox.command(program);
        command.env("PATH", format!("{}:/usr/bin:/bin", copy.parent().unwrap().display()));
        command
    };
    assert_lacks(&assert_hook_stops(&sandbox, on_path("sh")), "handrail override", &["PATH"]);
    let again = on_path("handrail").args(["init", "--yes", "--no-mcp"]).run().succeeded();
    assert_lacks(&again.stdout, "refused a test call", &["PATH"]);
}

#[test]
fn programs_that_are_not_static_fail_in_the_bare_root_and_are_not_packed() {
    let sandbox = Sandbox::new();
    let refused = package(&sandbox, &["--only", "archive,npm"]);
    assert_eq!(refused.code, 1);
    assert_mentions(&refused.stderr, &["chroot: failed to run command", "does not work in a bare root"]);
    let left = sandbox.home.join(PACKAGES).read_dir().unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(left.filter(|path| path.is_file()).collect::<Vec<_>>(), Vec::<PathBuf>::new());
}

#[test]
fn a_mistake_in_what_to_package_is_named() {
    let sandbox = Sandbox::new();
    for (only, cause) in [("npm,zip", "there is no package `zip`"), ("launcher", "has no platform's npm package")] {
        let refused = package(&sandbox, &["--only", only]);
        assert_eq!(refused.code, 1);
        assert_mentions(&refused.stderr, &[cause]);
    }
}
