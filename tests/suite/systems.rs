//! What only Windows or macOS needs, as far as Linux can run it.

use std::ffi::OsStr;
use std::io::ErrorKind;
#[cfg(unix)]
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::{fs, io};

use handrail_hub_wire::{pipe_name, socket};
use handrail_os::programs::search;

#[cfg(unix)]
#[test]
fn windows_finds_a_launcher_by_its_bare_name() {
    let root = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| root.path().join(name));
    // Node installs all three, and Windows can start only the batch file.
    for (folder, names) in [(&first, "npx npx.js npx.cmd uv.bat uv.exe"), (&second, "npx.exe python3.12.exe")] {
        fs::create_dir(folder).unwrap();
        names.split(' ').for_each(|name| fs::write(folder.join(name), "").unwrap());
    }
    let path = std::env::join_paths([&first, &second]).unwrap();
    let find =
        |program: &str, endings: Option<&str>| search::on_windows(program.as_ref(), &path, endings.map(OsStr::new));

    for endings in [Some(".JS;.EXE;;.CMD"), Some(".CPL"), None] {
        assert_eq!(find("npx", endings), Some(first.join("npx.cmd")), "{endings:?}");
    }
    assert_eq!(find("uv", None), Some(first.join("uv.exe")));
    assert_eq!(find("uv", Some(".BAT;.EXE")), Some(first.join("uv.bat")));
    assert_eq!(find("python3.12", None), Some(second.join("python3.12.exe")));
    assert_eq!(find(second.join("npx").to_str().unwrap(), None), Some(second.join("npx.exe")));
    assert_eq!((find("npx.CMD", None), find("deno", None)), (None, None));

    let from_here = Path::new(&"../".repeat(32)).join(first.strip_prefix("/").unwrap());
    assert!(from_here.join("npx.cmd").exists());
    assert_eq!(search::on_windows("npx".as_ref(), from_here.as_os_str(), None), None);
}

#[cfg(unix)]
#[test]
fn an_app_on_macos_also_looks_where_a_terminal_would() {
    let path = search::on_macos("/usr/local/bin:/usr/bin".as_ref(), "/Users/me".as_ref());
    assert_eq!(path, "/usr/local/bin:/usr/bin:/opt/homebrew/bin:/Users/me/.local/bin");
}

fn named(name: &str) -> io::Result<String> {
    Ok(name.to_owned())
}

#[test]
fn a_pipes_name_counts_only_while_its_listener_lives() {
    let dir = tempfile::tempdir().unwrap();
    let note = dir.path().join("hub.sock");
    let refusal = || pipe_name::connect(&note, named).err().map(|error| error.kind());
    // A process that another test is starting holds a copy of the lock for a moment.
    let is_refused = || {
        crate::support::eventually("the claim to end", || refusal().filter(|it| *it == ErrorKind::ConnectionRefused))
    };
    assert_eq!(refusal(), Some(ErrorKind::NotFound));

    let (claim, first) = pipe_name::listen(&note, named).unwrap();
    assert!(first.starts_with(r"\\.\pipe\handrail-"));
    assert_eq!(pipe_name::connect(&note, named).unwrap(), first);
    drop(claim);
    is_refused();

    // The next listener's lock must not vouch for the name that the first one left free.
    let (claim, second) = pipe_name::listen(&note, |name| {
        assert_eq!(refusal(), Some(ErrorKind::ConnectionRefused));
        named(name)
    })
    .unwrap();
    assert_ne!(second, first);

    let replaced_meanwhile = pipe_name::connect(&note, |_| {
        drop(claim);
        pipe_name::listen(&note, named)
    });
    assert_eq!(replaced_meanwhile.err().map(|error| error.kind()), Some(ErrorKind::ConnectionRefused));
}

#[cfg(unix)]
#[test]
fn a_socket_with_too_long_a_path_is_reached_without_proc() {
    let root = tempfile::tempdir().unwrap();
    let dir = root.path().join("long".repeat(40));
    fs::create_dir(&dir).unwrap();
    assert!(UnixListener::bind(dir.join("hub.sock")).is_err());

    let listener = socket::through_link(&dir, |short| UnixListener::bind(short.join("hub.sock"))).unwrap();
    let connect = |short: &Path| Ok((UnixStream::connect(short.join("hub.sock"))?, short.to_owned()));
    let (_client, short) = socket::through_link(&dir, connect).unwrap();
    listener.accept().unwrap();
    assert!(dir.join("hub.sock").exists() && !short.parent().unwrap().exists());
}
