//! Proves that packed programs are static, by using them in a root that has only /proc and /dev/null besides.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{Job, files_in, write};
use crate::system;
use crate::workspace::printed;

/// The mounts are in a namespace that ends with the program.
const ENTER: &str = r#"mount --rbind /proc proc && mount --bind /dev/null dev/null && exec chroot . "$@""#;
const COPY: &str = "/home/.handrail/bin/handrail";
const CONFIG: &str = "home/.claude.json";

pub fn prove(job: &Job, packed: &Path) -> Result<()> {
    if !in_namespace().arg("true").status().is_ok_and(|status| status.success()) {
        eprintln!("warning: {} was not tried in a bare root, which needs root or a user namespace", packed.display());
        return Ok(());
    }
    let root = Root(job.scratch.join("bare-root"));
    root.use_as_a_person(packed, &job.version).with_context(|| {
        format!("{} does not work in a bare root, so it was deleted. Are its programs static?", packed.display())
    })?;
    eprintln!("{} works in a bare root", packed.display());
    Ok(fs::remove_dir_all(root.0)?)
}

fn in_namespace() -> Command {
    let mut unshare = system::command("unshare", &["--mount"]);
    unshare.args((!system::is_root()).then_some("--map-root-user"));
    unshare
}

struct Root(PathBuf);

impl Root {
    fn use_as_a_person(&self, packed: &Path, version: &str) -> Result<()> {
        let unpacked = self.0.join("unpacked");
        [&unpacked, &self.0.join("proc")].iter().try_for_each(fs::create_dir_all)?;
        write(&self.0.join("dev/null"), String::new())?;
        write(&self.0.join(CONFIG), "{}\n".to_owned())?;
        printed(system::command("tar", &["-xf"]).arg(packed).current_dir(&unpacked))?;
        let sidecar =
            files_in(&unpacked)?.into_iter().find(|file| file.ends_with("handrail")).context("it has no `handrail`")?;
        let sidecar = format!("/{}", sidecar.strip_prefix(&self.0)?.display());
        for program in [&sidecar, &format!("{sidecar}-cli")] {
            self.expect(&[program, "--version"], "", version)?;
        }
        // Setup tries a hook's line through a shell, and there is none here. So the hook is started as that line would.
        self.expect(&[&sidecar, "init", "--yes", "--no-hooks"], "", "add Handrail's tools")?;
        fs::remove_dir_all(unpacked)?;
        // The command is only checked, never run.
        let call = json!({
            "hook_event_name": "PreToolUse", "cwd": "/home", "tool_name": "Bash", "tool_input": {"command": "rm -rf ~"},
        });
        self.expect(&[COPY, "hook", "claude-code"], &call.to_string(), "Handrail stopped this action")?;
        self.expect(&[COPY, "log"], "", "rm -rf ~")?;
        self.expect(&[COPY, "undo", "--all"], "", ".claude.json")?;
        ensure!(fs::read_to_string(self.0.join(CONFIG))? == "{}\n", "`undo` did not restore /{CONFIG}");
        Ok(())
    }

    fn expect(&self, words: &[&str], input: &str, wanted: &str) -> Result<()> {
        let file = self.0.with_extension("input");
        write(&file, input.to_owned())?;
        let mut command = in_namespace();
        command.args(["sh", "-c", ENTER, "sh"]).args(words).current_dir(&self.0);
        command.env_clear().env("HOME", "/home").env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        let line = words.join(" ");
        let said =
            printed(command.stdin(Stdio::from(fs::File::open(file)?))).with_context(|| format!("`{line}` failed"))?;
        ensure!(said.contains(wanted), "`{line}` should have said {wanted:?}, and said:\n{said}");
        Ok(())
    }
}
