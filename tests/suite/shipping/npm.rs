//! The npm packages, installed by the real npm from their packed files.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use super::*;
use crate::support::eventually;
use crate::support::http_servers::RealServer;

const LAUNCHER: &str = "handrail-cli";
const PLATFORM: &str = if cfg!(target_arch = "x86_64") { "handrail-cli-linux-x64" } else { "handrail-cli-linux-arm64" };
const OTHER_PLATFORM: &str = "handrail-cli-darwin-arm64";

/// A person with Node.js, and a registry on loopback that has what `cargo xtask package` made.
struct Person {
    sandbox: Sandbox,
    registry: RealServer,
}

impl Person {
    fn new() -> Self {
        let sandbox = Sandbox::with_house_rules();
        package(&sandbox, &["--only", "npm", "--no-bare-root"]).succeeded();
        let mut node = sandbox.command("node");
        let registry =
            RealServer::start(node.arg(fixture("rig/npm-registry.mjs")).current_dir(sandbox.home.join(PACKAGES)));
        Self { sandbox, registry }
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.command(program);
        command.env("npm_config_registry", &self.registry.origin).env("npm_config_yes", "true");
        command.envs(["audit", "fund", "update_notifier"].map(|name| (format!("npm_config_{name}"), "false")));
        command.args(arguments);
        command
    }

    fn file(&self, package: &str, version: &str) -> String {
        format!("{}/{PACKAGES}/{package}-{version}.tar", self.sandbox.home.display())
    }

    /// Packs what is in `~/package`.
    fn pack(&self, package: &str, version: &str) {
        let mut tar = self.command("tar", &["-cf", &self.file(package, version), "--remove-files", "package"]);
        tar.current_dir(&self.sandbox.home).run().succeeded();
    }

    fn release_later_version(&self) {
        for package in [LAUNCHER, PLATFORM] {
            self.command("tar", &["-xf", &self.file(package, VERSION)])
                .current_dir(&self.sandbox.home)
                .run()
                .succeeded();
            make_file_later(&self.sandbox, &self.sandbox.home.join("package/package.json"));
            if package == PLATFORM {
                make_later(&self.sandbox, &self.sandbox.home.join("package/bin/handrail"));
            }
            self.pack(package, &later_version());
        }
    }

    /// As the release workflow does with another runner's package.
    fn add_other_platform(&self) {
        let manifest = json!({"name": OTHER_PLATFORM, "version": VERSION, "os": ["darwin"], "cpu": ["arm64"]});
        self.sandbox.write("package/package.json", manifest.to_string());
        self.pack(OTHER_PLATFORM, VERSION);
        package(&self.sandbox, &["--only", "launcher"]).succeeded();
    }

    fn clear_cache(&self) {
        fs::remove_dir_all(self.sandbox.home.join(".npm")).unwrap();
    }
}

#[test]
fn npx_sets_up_and_upgrades_agents_that_then_need_neither_node_nor_its_cache() {
    let person = Person::new();
    let sandbox = &person.sandbox;
    install_claude_code(sandbox);
    let before = sandbox.read(".claude.json");
    // As the manual has it while nothing is published.
    let [launcher, platform] = [LAUNCHER, PLATFORM].map(|package| person.file(package, VERSION));
    let mut init = person.command("npx", &["--offline", "-p", &launcher, "-p", &platform, "handrail", "init"]);
    let said = init.args(["--yes", "--servers", "files"]).run().succeeded().stdout;
    assert_mentions(&said, &["refused a test call", NOT_ON_PATH]);
    let configs = sandbox.read(".claude.json") + &sandbox.read(".claude/settings.json");
    assert_lacks(&configs, copy_of(sandbox).to_str().unwrap(), &["_npx", LAUNCHER]);
    person.clear_cache();

    let without_node = || {
        let mut shell = sandbox.command("/bin/sh");
        shell.env("PATH", "/nowhere");
        shell
    };
    assert_hook_stops(sandbox, without_node());
    let write = call(1, "write_file", json!({"path": sandbox.project.join("contract.md"), "content": ""}));
    assert_mentions(&text(&guard_of(sandbox).client.request(write)), &["Contracts are never written"]);
    let copy = |words: &[&str]| {
        let mut copy = sandbox.command(copy_of(sandbox));
        copy.args(words);
        copy
    };
    copy(&["status"]).run().succeeded();

    let hub = copy(&["hub"]).start("");
    eventually("the hub", || (copy(&["asks"]).run().code == 0).then_some(()));
    let asking = copy(&["hook", "claude-code"]).start(sandbox.payload("Bash", json!({"command": "git push -f"})));
    copy(&["deny", &sandbox.await_ask(), "--reason", "Rebase first"]).run().succeeded();
    assert_mentions(&asking.finish().stdout, &["deny", "Rebase first"]);
    drop(hub);

    person.release_later_version();
    person.command("npx", &[&format!("{LAUNCHER}@latest"), "init", "--yes"]).run().succeeded();
    person.clear_cache();
    assert_eq!(launched_version(sandbox), later_version());
    assert_hook_stops(sandbox, without_node());
    copy(&["undo", "--all"]).run().succeeded();
    assert_eq!(sandbox.read(".claude.json"), before);
}

#[test]
fn the_launcher_passes_everything_on_and_says_why_it_has_no_program() {
    let person = Person::new();
    let sandbox = &person.sandbox;
    person.add_other_platform();
    let prefix = sandbox.home.join("with space");
    person.command("npm", &["install", "--global", LAUNCHER, "--prefix"]).arg(&prefix).run().succeeded();
    let (launcher, folder) = (prefix.join("bin/handrail"), prefix.join("lib/node_modules").join(LAUNCHER));
    let platform = folder.join("node_modules").join(PLATFORM);
    assert!(!platform.with_file_name(OTHER_PLATFORM).exists());
    assert_has_licences(&platform);
    assert_mentions(&sandbox.read(folder.join("LICENSE")), &["MIT License"]);
    for package in [&folder, &platform] {
        assert_lacks(&sandbox.read(package.join("package.json")), VERSION, &["scripts"]);
    }

    assert_passes_on_arguments_and_streams(sandbox, &launcher);
    assert_passes_on_signals(sandbox, &launcher);

    let fails = |command: &mut Command, parts: &[&str]| {
        let failed = command.arg("status").run();
        assert_eq!((failed.code, failed.stderr.lines().count()), (1, 1), "{}", failed.stderr);
        assert_mentions(&failed.stderr, parts);
    };
    let elsewhere = sandbox.write("elsewhere.cjs", "Object.defineProperty(process, 'arch', { value: 'riscv64' });");
    let mut node = sandbox.command("node");
    fails(node.arg("--require").args([&elsewhere, &launcher]), &["no program for linux-riscv64", "darwin-arm64"]);
    let mut omitting = person.command("npx", &["--omit=optional", LAUNCHER]);
    fails(&mut omitting, &[PLATFORM, "--include=optional", &format!("Delete {}/.npm/_npx/", sandbox.home.display())]);
    sandbox.command("chmod").arg("a-x").arg(platform.join("bin/handrail")).run().succeeded();
    fails(&mut sandbox.command(&launcher), &["cannot start", "EACCES"]);
    make_file_later(sandbox, &platform.join("package.json"));
    fails(&mut sandbox.command(&launcher), &[&format!("{PLATFORM} is {}", later_version())]);
}

fn assert_passes_on_arguments_and_streams(sandbox: &Sandbox, launcher: &Path) {
    let action = json!({"kind": "shell", "command": "touch contract.md"}).to_string();
    let odd = ["check", "--", "echo", "two  words", "", "'$HOME'", "*", "é"];
    for (words, input, code) in [(&odd[..], "", 0), (&["check"], &action, 1), (&["nonsense"], "", 2)] {
        let (direct, launched) =
            (sandbox.handrail(words).run_with(input), sandbox.command(launcher).args(words).run_with(input));
        assert_eq!((launched.code, launched.stdout, launched.stderr), (code, direct.stdout, direct.stderr));
    }
    let line = format!("'{}' approve 1", launcher.display());
    assert_mentions(&sandbox.command("sh").args(["-c", &line]).run().stderr, &["needs a terminal"]);
    let in_terminal = sandbox.command("script").args(["--quiet", "--command", &line, "/dev/null"]).run();
    assert_eq!(in_terminal.stdout, sandbox.in_terminal("approve 1").stdout);
}

fn assert_passes_on_signals(sandbox: &Sandbox, launcher: &Path) {
    for signal in [1, 2, 15] {
        // It waits for its input.
        let mut running = sandbox.command(launcher).arg("check").stdin(Stdio::piped()).spawn().unwrap();
        let (id, _input) = (running.id().to_string(), running.stdin.take());
        let child =
            || sandbox.command("pgrep").args(["--parent", &id, "handrail"]).run().stdout.trim().parse::<u32>().ok();
        let program = eventually("the program", child);
        sandbox.command("kill").args([format!("-{signal}"), id]).run().succeeded();
        assert_eq!(eventually("the launcher to end", || running.try_wait().unwrap()).signal(), Some(signal));
        assert!(!Path::new(&format!("/proc/{program}")).exists());
    }
}
