//! The .deb, made by `cargo xtask package` and installed by dpkg into a root of its own.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::*;
use crate::support::desktop::Desktop;
use crate::support::eventually;
use crate::support::window::Window;

/// A machine with an empty package database.
struct System {
    sandbox: Sandbox,
    root: PathBuf,
}

impl System {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("root/var/lib/dpkg/status", "");
        Self { root: sandbox.home.join("root"), sandbox }
    }

    /// The libraries are this machine's, which that database does not list.
    #[track_caller]
    fn dpkg(&self, action: &str, package: &Path) -> String {
        let mut dpkg = self.sandbox.command("dpkg");
        dpkg.arg("--root").arg(&self.root).args(["--log=/dev/null", "--path-include=*"]);
        dpkg.arg("--force-not-root,depends,script-chrootless,unsafe-io");
        dpkg.arg(action).arg(package).run().succeeded().stdout
    }

    fn package(&self) -> PathBuf {
        let made = package(&self.sandbox, &[]).succeeded().stdout;
        let ending_in = |ending| made.lines().find(|line| line.ends_with(ending)).unwrap();
        let server = self.sandbox.command("tar").args(["-tf", ending_in(".tar")]).run().succeeded().stdout;
        assert_mentions(&server, &["/handrail-server\n", "/LICENSE", "/THIRD-PARTY-NOTICES.txt"]);
        ending_in(".deb").into()
    }

    fn next_release(&self, deb: &Path) -> PathBuf {
        let [tree, next] = ["next", "next.deb"].map(|name| self.sandbox.home.join(name));
        self.sandbox.command("dpkg-deb").arg("--raw-extract").args([deb, &tree]).run().succeeded();
        make_later(&self.sandbox, &tree.join("usr/bin/handrail"));
        make_file_later(&self.sandbox, &tree.join("DEBIAN/control"));
        self.sandbox.command("dpkg-deb").args(["-Znone", "--build"]).args([&tree, &next]).run().succeeded();
        next
    }

    fn assert_is_whole(&self, deb: &Path) {
        let field = |name| self.sandbox.command("dpkg-deb").arg("--field").arg(deb).arg(name).run().stdout;
        assert_mentions(&field("Depends"), &["libc6 (>= 2.", "libwebkit2gtk-4.1-0 (>= ", "appindicator3-1"]);
        let shared = |path: &str| {
            self.sandbox.command("zcat").arg("-f").arg(self.root.join("usr/share").join(path)).run().succeeded().stdout
        };
        for (file, parts) in [
            ("applications/Handrail.desktop", &["Exec=handrail-app", "Icon=handrail-app"][..]),
            ("icons/hicolor/48x48/apps/handrail-app.png", &["PNG"]),
            ("icons/hicolor/scalable/apps/handrail-app.svg", &["<svg"]),
            ("man/man1/handrail.1.gz", &[VERSION, r"handrail\-init(1)", "Exit codes"]),
            ("man/man1/handrail-doctor.1.gz", &["report"]),
            ("man/man1/handrail-rules-import.1.gz", &[".SH OPTIONS"]),
            ("man/man1/handrail-app.1.gz", &["background"]),
            ("zsh/vendor-completions/_handrail", &["#compdef handrail", "--forget-keys"]),
            ("fish/vendor_completions.d/handrail.fish", &["complete -c handrail", "forget-keys"]),
            ("doc/handrail/copyright", &["MIT License"]),
            ("doc/handrail/manual/reference/install.md", &["# Installing"]),
            ("doc/handrail/THIRD-PARTY-NOTICES.txt.gz", &["\ntauri 2.", "\nring 0.", "\nsvelte 5.", "SIL OPEN FONT"]),
            ("doc/handrail/THIRD-PARTY-NOTICES.txt.gz", &["The GNU C Library (glibc 2."]),
        ] {
            assert_mentions(&shared(file), parts);
        }
        let complete = "COMP_WORDS=(handrail undo --fo) COMP_CWORD=2; _handrail handrail --fo undo; echo $COMPREPLY";
        let script = shared("bash-completion/completions/handrail") + complete;
        assert_eq!(self.sandbox.command("bash").run_with(script).stdout, "--forget-keys\n");
    }
}

#[test]
fn the_package_is_installed_upgraded_and_removed_while_agents_stay_guarded() {
    let system = System::new();
    let deb = system.package();
    assert_mentions(&system.dpkg("--install", &deb), &["handrail init"]);
    system.assert_is_whole(&deb);
    let [sidecar, app] = ["handrail", "handrail-app"].map(|name| system.root.join("usr/bin").join(name));

    // One person has only a terminal. Another moves over from a checkout that is gone, and uses the window.
    let [terminal, windowed] = [(); 2].map(|()| Sandbox::with_house_rules());
    [&terminal, &windowed].into_iter().for_each(install_claude_code);
    let before = terminal.read(".claude.json");
    terminal.command(&sidecar).args(["init", "--yes", "--servers", "files"]).run().succeeded();
    assert_hook_stops(&terminal, terminal.command("sh"));
    let mut guard = guard_of(&terminal);
    let mut write = |name: &str| {
        let reply =
            guard.client.request(call(1, "write_file", json!({"path": terminal.project.join(name), "content": ""})));
        assert_eq!(terminal.project.join(name).exists(), reply["result"]["isError"] != true, "{reply}");
        text(&reply)
    };
    assert_mentions(&write("contract.md"), &["Contracts are never written"]);
    let entry = |app: &Path| format!("[Desktop Entry]\nExec={app:?} --background\nX-GNOME-Autostart-Delay=5\n");
    let login_item = windowed.write(".config/autostart/Handrail.desktop", entry(&windowed.home.join("handrail-app")));
    let desktop = Desktop::start(&windowed);
    let window = Window::of(&desktop, &app);
    window.click("Set up Handrail");
    window.see(&["Handrail is set up", "Passed"]);
    assert_eq!(windowed.read(&login_item), entry(&app));
    fs::remove_file(&login_item).unwrap();
    window.click("Finish");

    system.dpkg("--install", &system.next_release(&deb));
    assert_eq!(launched_version(&terminal), VERSION);
    assert_hook_stops(&terminal, shell_among_root_s_files(&terminal));
    assert_eq!(launched_version(&terminal), later_version());
    assert_mentions(&write("notes.md"), &["Successfully wrote"]);
    window.go("Settings");
    window.see(&["Handrail was upgraded"]);
    // The app cannot be made to see root's files and still reach its desktop.
    if !is_root(&windowed) {
        assert_hook_stops(&windowed, shell_among_root_s_files(&windowed));
    }
    eventually("the app to refresh the sidecar", || (launched_version(&windowed) == later_version()).then_some(()));
    window.toggle("Start at login");
    let starts_the_app = |entry: String| entry.contains(&format!("Exec={app:?} --background"));
    eventually("the login item", || fs::read_to_string(&login_item).is_ok_and(starts_the_app).then_some(()));

    assert_mentions(&system.dpkg("--remove", "handrail".as_ref()), &["~/.handrail/bin/handrail undo --all"]);
    assert!(!system.root.join("usr").exists());
    window.see(&["Handrail was uninstalled"]);
    assert_hook_stops(&terminal, shell_among_root_s_files(&terminal));
    terminal.command(copy_of(&terminal)).args(["undo", "--all", "--forget-keys"]).run().succeeded();
    assert_eq!(terminal.read(".claude.json"), before);
}
