//! Ways out of the machine: a shell that others can use, and a copy of the whole project.

use handrail_base::paths;
use handrail_base::text::listed;

use super::{Invocation, http};
use crate::effects::Effect;
use crate::shell::record::Tally;
use crate::shell::value::{Origin, Value};
use crate::shell::walk::Walker;
use crate::{Command, Manner, PathTouch, Site};

const SOCKETS: &str = "nc ncat netcat socat telnet openssl";
/// Each of these offers a terminal to whoever has its address.
const SHARES_TERMINAL: &str = "tmate ttyd gotty sshx upterm tty-share";
const OVER_SSH: &str = "ssh scp sftp rsync git";
const CODE_HOSTS: &str = "github.com gitlab.com bitbucket.org codeberg.org dev.azure.com ssh.dev.azure.com git.sr.ht";

pub fn is_shell(name: &str) -> bool {
    listed("sh bash zsh dash ksh ash cmd cmd.exe powershell powershell.exe pwsh", name)
}

/// Looks at the commands from `first` on, which share a pipe or a redirection.
pub fn piped_together(walker: &mut Walker, first: usize) {
    let commands = walker.analysis.commands.get(first..).unwrap_or_default();
    let takes_orders =
        |it: &Command| is_shell(&it.program) && it.args.iter().all(|arg| listed("-i -l -il -li -s", arg));
    let connects = |it: &Command| listed(SOCKETS, &it.program) && (it.program != "openssl" || !it.hosts.is_empty());
    let is_served = commands.iter().any(takes_orders) && (walker.has_socket || commands.iter().any(connects));
    if walker.spend(commands.len()) && is_served {
        walker.effect(Effect::NetworkShell);
    }
}

/// Whether a folder, with all that is below it, is the project or its history.
pub fn is_whole_project(walker: &Walker, folder: &str) -> bool {
    let path = walker.resolve(folder);
    let path = path.trim_end_matches("/*").trim_end_matches("/**").trim_end_matches("/.git");
    walker.site == Site::Here && paths::below(&walker.place.project, path).is_some()
}

/// If an archive is one of the whole project, notes that and gives it as the program's output.
pub fn packed(walker: &mut Walker, is_project: bool, archive: Option<&Value>) -> Option<Value> {
    let contents = Value::from_origin(Origin::Project);
    if is_project && let Some(file) = archive.filter(|file| file.text != "-") {
        walker.remember(&walker.resolve(&file.text), &contents, false);
    }
    is_project.then_some(contents)
}

/// For a command that has run since `start`, and is more than a read.
pub fn check(walker: &mut Walker, call: &Invocation, start: Tally) {
    if listed(SHARES_TERMINAL, call.program) && !call.only_rehearses() && !call.has_word("--version -V version") {
        walker.effect(Effect::NetworkShell);
    }
    let is_sender = listed("curl wget http https xh ssh scp sftp rsync nc ncat netcat socat", call.program);
    let is_project = |value: &Value| value.marks.origin == Some(Origin::Project);
    let sends_project = |touch: &PathTouch| {
        touch.manner == Manner::Sent
            && ((touch.recursive && is_whole_project(walker, &touch.path))
                || walker.files.get(&touch.path).is_some_and(is_project))
    };
    if is_sender
        && (call.args.iter().chain([call.input]).any(is_project)
            || walker.analysis.paths.iter().skip(start.paths).any(sends_project))
    {
        send_project(walker, call.program, start);
    }
}

/// The project goes to the hosts that were reached since `start`.
pub fn send_project(walker: &mut Walker, program: &str, start: Tally) {
    let hosts: Vec<_> = walker.analysis.hosts.iter().skip(start.hosts).take(8).map(|to| to.host.clone()).collect();
    let is_unknown = |host: &String| match program {
        _ if http::is_local(host) || (program == "git" && listed(CODE_HOSTS, host)) => false,
        _ if listed(OVER_SSH, program) => !host.contains(paths::UNKNOWN) && walker.is_known_host(host) == Some(false),
        _ => true,
    };
    if hosts.iter().any(is_unknown) {
        walker.effect(Effect::SendProject);
    }
}
