//! What the tests get from other programs on Linux, for Windows. Its own name or its first argument says what it does.

#[cfg(windows)]
mod console;
mod host;

use std::io::{self, Read, Write};
use std::net::TcpStream;

fn main() {
    let own = std::env::current_exe().unwrap();
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let words: Vec<_> = arguments.iter().map(String::as_str).collect();
    let code = match (own.file_stem().unwrap().to_str().unwrap(), words.as_slice()) {
        ("rig", ["relay", port]) => relay(port.parse().unwrap()),
        #[cfg(windows)]
        ("rig", ["console", typed, command @ ..]) => console::run(typed, command),
        ("rig", _) => panic!("usage: rig relay PORT | rig console TYPED PROGRAM [ARG…]"),
        (program, _) => host::run(program, &words),
    };
    std::process::exit(code);
}

/// Joins the standard streams to a test that listens on loopback, until the input ends.
fn relay(port: u16) -> i32 {
    let test = TcpStream::connect(("127.0.0.1", port)).unwrap();
    test.set_nodelay(true).unwrap();
    let from_test = test.try_clone().unwrap();
    std::thread::spawn(move || pass_on(from_test, io::stdout()));
    pass_on(io::stdin(), test);
    0
}

/// Each piece as it comes, until either side ends.
fn pass_on(mut from: impl Read, mut to: impl Write) {
    let mut buffer = vec![0; 64 << 10];
    while let Ok(length @ 1..) = from.read(&mut buffer)
        && to.write_all(&buffer[..length]).and_then(|()| to.flush()).is_ok()
    {}
}
