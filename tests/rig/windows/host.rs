//! Under Wine, a program of the Linux host stands in for the one that Git for Windows would bring.
//!
//! Wine can start such a program, but can neither wait for it nor give it a pipe. So its streams and its exit code come
//! over loopback.

use std::io::{self, Read};
use std::net::{Shutdown, TcpListener};
use std::process::Command;
use std::thread::spawn;

use crate::pass_on;

/// The program and its children end when the fourth connection closes, as it does when this process is killed.
const SCRIPT: &str = r#"at=/dev/tcp/127.0.0.1/$0; exec <"$at" >"$at" 2>"$at" 3<>"$at"
(exec <&- >&- 2>&-; read -u 3; kill -KILL 0) &
/usr/bin/env -i "$@" 3>&-; echo $? >&3"#;

pub fn run(program: &str, arguments: &[&str]) -> i32 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let variables = std::env::vars().filter(|(name, _)| !name.starts_with('=') && !name.eq_ignore_ascii_case("PATH"));
    let variables = variables.map(|(name, value)| format!("{name}={value}"));
    let command = [&["PATH=/usr/local/bin:/usr/bin:/bin", program], arguments].concat();
    let words = variables.chain(command.into_iter().map(String::from));
    let mut bash = Command::new(r"Z:\usr\bin\setsid.");
    bash.args(["/bin/bash", "-c", SCRIPT, &listener.local_addr().unwrap().port().to_string()]);
    // There is no handle to wait on.
    std::mem::forget(bash.args(words.map(|word| on_host(&word))).spawn().unwrap());
    let [input, output, errors, mut ending] = [(); 4].map(|()| listener.accept().unwrap().0);
    spawn(move || {
        pass_on(io::stdin(), &input);
        input.shutdown(Shutdown::Write)
    });
    let copies = [spawn(move || pass_on(output, io::stdout())), spawn(move || pass_on(errors, io::stderr()))];
    let mut code = [0; 8];
    let length = ending.read(&mut code).unwrap_or(0);
    ending.shutdown(Shutdown::Both).ok();
    copies.into_iter().for_each(|copy| copy.join().unwrap());
    String::from_utf8_lossy(&code[..length]).trim().parse().unwrap_or(1)
}

/// Wine's drive Z is the host's root. A path is taken to end at a quote or a space, unless it is the whole word.
fn on_host(word: &str) -> String {
    let mut parts = word.split(r"Z:\");
    let start = parts.next().unwrap().to_owned();
    let is_whole = start.is_empty();
    let path_first = |part: &str| {
        let (path, rest) = part.split_at(part.find(['\'', '"', ' ']).filter(|_| !is_whole).unwrap_or(part.len()));
        format!("/{}{rest}", path.replace('\\', "/"))
    };
    parts.map(path_first).fold(start, |all, part| all + &part).replace("Z:/", "/")
}
