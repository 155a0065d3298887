//! Ignore files, odd files, and text however it was saved.

use std::ffi::OsStr;
use std::fs;
#[cfg(unix)]
use std::os::unix::ffi::OsStrExt;
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
#[cfg(unix)]
use std::os::unix::process::CommandExt;

use super::{DOWNLOAD, PLANTED, rows, scan};
use crate::support::{Run, Sandbox, assert_mentions, binary};

#[test]
fn what_is_ignored_is_named_and_can_be_scanned_anyway() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.git/HEAD", "ref: refs/heads/main");
    sandbox.write("project/.gitignore", "\u{feff}dist/\r\n*.sh\r\n!kept.sh\r\n");
    for it in ["dist/a.sh", "lib/b.sh", "lib/kept.sh", ".git/hooks/pre-commit.sh"] {
        sandbox.write(format!("project/{it}"), DOWNLOAD);
    }
    let found = |arguments: &[&str]| rows(&scan(&sandbox, arguments).1["findings"], &["path"]);
    assert_eq!(found(&[]), [".git/hooks/pre-commit.sh", "lib/kept.sh"]);
    assert_eq!(found(&["--no-ignore"]).len(), 4);
    assert_eq!([found(&["lib"]), found(&["dist"])], [["kept.sh"], ["a.sh"]]);
    assert_mentions(&sandbox.handrail(&["scan"]).run().stdout, &["dist/  .gitignore", "lib/b.sh", "--no-ignore"]);

    sandbox.write("shy/.gitignore", "*");
    sandbox.write("shy/a.sh", DOWNLOAD);
    let shy = sandbox.handrail(&["scan", "../shy"]).run();
    assert!(shy.code == 1 && shy.stdout.contains("Nothing was scanned."), "{}", shy.stdout);
}

#[test]
fn text_is_read_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let text = format!("# é\n\n  {DOWNLOAD}");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let forms = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        [b"# \xe9\n\n  ", DOWNLOAD.as_bytes()].concat(),
        [b"\xff\xfe\n\n  ", DOWNLOAD.as_bytes()].concat(),
        [text.as_bytes(), &[0; 500]].concat(),
    ];
    for (number, form) in forms.iter().enumerate() {
        sandbox.write(format!("project/{number}.SH"), form);
    }
    assert_eq!(rows(&scan(&sandbox, &[]).1["findings"], &["severity", "line", "column"]), ["high 3 3"; 8]);
}

#[cfg(unix)]
#[test]
fn what_cannot_be_scanned_is_never_counted_as_clean() {
    let sandbox = Sandbox::new();
    let project = &sandbox.project;
    symlink(sandbox.write("outside.sh", DOWNLOAD), project.join("out.sh")).unwrap();
    symlink(".", project.join("loop")).unwrap();
    sandbox.write("project/notes.dat", PLANTED);
    symlink("notes.dat", project.join("AGENTS.md")).unwrap();
    sandbox.command("mkfifo").args(["pipe", ".gitignore"]).run().succeeded();
    sandbox.write("project/tool", [&b"\x7fELF"[..], &[0; 60]].concat());
    sandbox.write("project/package.json", "{\"a\":".repeat(100_000));
    sandbox.write(OsStr::from_bytes(b"project/\xff\x1b[2J.sh"), DOWNLOAD);
    let locked = sandbox.write("project/locked.sh", DOWNLOAD);
    fs::set_permissions(&locked, fs::Permissions::from_mode(0o000)).unwrap();

    let mut command = sandbox.handrail(&["scan", "--json"]);
    // root reads everything, so another user has to look.
    if locked.metadata().unwrap().uid() == 0 {
        fs::set_permissions(sandbox.home.parent().unwrap(), fs::Permissions::from_mode(0o755)).unwrap();
        fs::copy(binary("handrail-cli"), sandbox.home.join("handrail")).unwrap();
        command = sandbox.command("env");
        command.arg(sandbox.home.join("handrail")).args(["scan", "--json"]).uid(65534);
    }
    let report = command.run().json();
    let skipped =
        ["unreadable locked.sh", "program tool", "link loop", "link out.sh", "special .gitignore", "special pipe"];
    assert_eq!(rows(&report["skipped"], &["reason", "path"]), skipped);
    let found = ["high AGENTS.md", r"high \xff<U+001B>[2J.sh", "medium notes.dat", "medium package.json"];
    assert_eq!(rows(&report["findings"], &["severity", "path"]), found);
}
