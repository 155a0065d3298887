//! The spend ledger is a database, so the sidecar runs `handrail-cli ledger` for each request. Both ends are here.

use std::io;
use std::io::{Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use handrail_base::Ignore;
use handrail_home::Home;
use handrail_x402::requests::{Assessed, Request};

use crate::hand_over::find_cli;

/// It is not in the help, and self-protection keeps agents from running it.
pub const COMMAND: &str = "ledger";
/// Raise it when a request or an answer changes: a guard that started before an upgrade talks to the new program.
const VERSION: &str = "1";
/// Longer than the ledger itself waits for another writer.
const PATIENCE: Duration = Duration::from_secs(30);

type Answer = io::Result<Option<Assessed>>;

/// The sidecar's end. The gate stops a payment on any error.
pub(crate) fn ask(home: &Home, request: Request) -> Answer {
    let request = serde_json::to_vec(&request)?;
    let mut command = handrail_os::programs::command(find_cli().map_err(io::Error::other)?);
    command.args([COMMAND, VERSION]).env("HANDRAIL_HOME", home.root());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let said = exchange(&mut child, request);
    // It prints its answer last, so this only cuts short one that hangs.
    child.kill().ignore("it has ended already");
    child.wait().ignore("only its answer counts");
    let answer = serde_json::from_slice::<Result<_, String>>(&said?);
    answer.map_err(|_| io::Error::other("the spend ledger's program ended with no answer"))?.map_err(io::Error::other)
}

fn exchange(child: &mut Child, request: Vec<u8>) -> io::Result<Vec<u8>> {
    let (mut input, mut output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let (send, said) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        input.write_all(&request).ignore("the answer, or the lack of one, says what went wrong");
        drop(input);
        let mut answer = Vec::new();
        send.send(output.read_to_end(&mut answer).map(|_| answer)).ignore("the wait is over");
    })?;
    said.recv_timeout(PATIENCE).map_err(|_| io::Error::other("the spend ledger did not answer in time"))?
}

/// The end in `handrail-cli`: reads one request of this `version` from standard input, and prints what `answer` says.
pub fn serve(version: &std::ffi::OsStr, answer: fn(&Home, Request) -> Answer) -> io::Result<()> {
    let answered = || {
        if version != VERSION {
            return Err(io::Error::other("Handrail was upgraded, and the agent must be restarted before it can pay"));
        }
        let request = serde_json::from_reader(io::stdin().lock())?;
        answer(&Home::locate(None).map_err(io::Error::other)?, request)
    };
    let mut out = io::stdout();
    out.write_all(&serde_json::to_vec(&answered().map_err(|error| error.to_string()))?)?;
    out.flush()
}
