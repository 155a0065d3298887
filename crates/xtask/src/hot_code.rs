//! `cargo xtask hot-code`: notes which functions the usual checks run, for the linker to put side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::system;
use crate::workspace::{Run, Workspace};

const HEADER: &str = "/* Written by `cargo xtask hot-code`. A name that is out of date costs only speed. */";
const HOOK_CALLS: [(&str, &str); 11] = [
    ("Bash", r#"{"command":"cargo test --workspace 2>&1 | tail -20"}"#),
    ("Bash", r#"{"command":"rm -rf ~"}"#),
    ("Read", r#"{"file_path":"src/main.rs"}"#),
    ("Bash", r#"{"command":"cd src && grep -rn \"$USER\" *.rs > out.txt; git commit -am 'Mend it'"}"#),
    ("Edit", r##"{"file_path":"src/site.css","old_string":"red","new_string":"#f00"}"##),
    ("Write", r#"{"file_path":"src/main.rs","content":"fn main() {}\n"}"#),
    ("Bash", r#"{"command":"sh run.sh test"}"#),
    ("Bash", r#"{"command":"npm test"}"#),
    ("Bash", r#"{"command":"git reset --hard"}"#),
    ("Bash", r#"{"command":"git clean -fd"}"#),
    ("WebFetch", r#"{"url":"https://docs.example/a"}"#),
];
/// A repository with scripts, a changed file and an untracked one.
const PROJECT: &str = r#"git init -q; mkdir src; echo red > src/site.css; echo '*.log' > .gitignore
echo 'if [ "$1" = test ]; then cargo test; fi' > run.sh; echo '{"scripts":{"test":"vitest run"}}' > package.json
git add .; git -c user.name=a -c user.email=a@example.com commit -qm first; git gc -q
echo 'a { color: red }' > src/site.css; echo notes > notes.txt"#;
/// The server is `cat`, which echoes each answer that follows a request.
const GUARD_LINES: &str = r#"{"id":1,"method":"tools/list"}
{"id":1,"result":{"tools":[{"name":"fetch","inputSchema":{"type":"object"}}]}}
{"id":2,"method":"tools/call","params":{"name":"fetch","arguments":{"url":"https://a.example/"}}}
{"id":2,"result":{"content":[{"type":"text","text":"See https://b.example/page."}]}}
{"id":3,"method":"tools/call","params":{"name":"write_file","arguments":{"path":"a/b.rs","content":"a.map(b::c);\n"}}}
{"id":3,"result":{"content":[{"type":"text","text":"done"}]}}
"#;

pub fn write(workspace: &Workspace, _: &[String]) -> Result<()> {
    system::provide(&[system::TO_BUILD, &[("valgrind", system::Proof::Program("valgrind"))]])?;
    let map = workspace.target.join("handrail.map");
    let mut build = workspace.cargo_release(&["build", "--bin", "handrail", "--bin", "handrail-cli"]);
    build.env("HANDRAIL_LINK_MAP", &map).run()?;
    let script = script(&workspace.root, &workspace.release_binary("handrail"), &map)?;
    Ok(fs::write(workspace.root.join("crates/cli/hot-code.ld"), script)?)
}

fn script(root: &Path, sidecar: &Path, map: &Path) -> Result<String> {
    let runs = addresses_run(root, sidecar, &map.with_extension("home"))?;
    let map = fs::read_to_string(map)?;
    // What the earliest run needs comes first, so that the commonest check touches the fewest pages.
    let mut first_runs = BTreeMap::new();
    for (range, file, section) in map.lines().filter_map(code_section) {
        let Some(run) = runs.iter().position(|run| run.range(range.clone()).next().is_some()) else { continue };
        let first = first_runs.entry((file, without_hashes(section))).or_insert(run);
        *first = run.min(*first);
    }
    ensure!(!first_runs.is_empty(), "the link map names none of the code that ran; it has to be lld's");
    // Valgrind hides the processor's own SHA instructions.
    let mut code = BTreeMap::from([((0, "*libsha2-*".to_owned()), vec![".text.*".to_owned()])]);
    first_runs.into_iter().for_each(|((file, name), run)| code.entry((run, file)).or_default().push(name));
    let data = code.keys().filter(|(run, _)| *run == 0).map(|(_, file)| format!("{file}(.rodata .rodata.*)\n"));
    let data: String = data.collect();
    let code: String = code.iter().map(|((_, file), names)| format!("{file}({})\n", names.join("\n"))).collect();
    let before = |section, list| format!("SECTIONS {{\n{section}.hot : {{\n{list}}}\n}} INSERT BEFORE {section};\n");
    Ok(format!("{HEADER}\n{}{}", before(".rodata", data), before(".text", code)))
}

/// The commands are only checked, never run.
fn addresses_run(root: &Path, sidecar: &Path, home: &Path) -> Result<Vec<BTreeSet<u64>>> {
    if home.exists() {
        fs::remove_dir_all(home)?;
    }
    let project = home.join("project");
    [project.clone(), home.join(".handrail/maps")].iter().try_for_each(fs::create_dir_all)?;
    fs::copy(root.join("tests/cases/house-rules.toml"), home.join(".handrail/maps/house.toml"))?;
    fs::write(home.join(".handrail/config.toml"), "format = 1\nask_wait = 60\n")?;
    fs::write(home.join(".claude.json"), "{}")?;
    let valgrind = system::find("valgrind").context("valgrind is not installed")?;
    let in_home = |command: &mut Command| {
        command.env_clear().env("HOME", home).env("PATH", "/usr/bin:/bin");
        // With no address, the user's own keychain would be found.
        command.env("DBUS_SESSION_BUS_ADDRESS", "unix:path=no-bus").current_dir(&project).stdout(Stdio::null()).run()
    };
    let trace = |arguments: &[&str], input: &str| -> Result<BTreeSet<u64>> {
        fs::write(home.join("input"), input)?;
        let mut traced = Command::new(&valgrind);
        traced.args([
            "--log-file=log",
            "--tool=callgrind",
            "--dump-instr=yes",
            "--compress-pos=no",
            "--callgrind-out-file=trace",
        ]);
        in_home(traced.arg(sidecar).args(arguments).stdin(fs::File::open(home.join("input"))?))?;
        let trace = fs::read_to_string(project.join("trace"))?;
        Ok(trace.lines().filter_map(|line| hex(line.strip_prefix("0x")?.split(' ').next()?)).collect())
    };
    let hook = |(tool, input): (&str, &str)| {
        let start = format!(r#""hook_event_name":"PreToolUse","session_id":"a","cwd":{project:?}"#);
        trace(&["hook", "claude-code"], &format!(r#"{{{start},"tool_name":"{tool}","tool_input":{input}}}"#))
    };
    in_home(Command::new("sh").args(["-ec", PROJECT]))?;
    in_home(Command::new(sidecar).args(["init", "--yes"]))?;
    // The first check parses the maps, which later ones do not.
    hook(("Read", r#"{"file_path":"a"}"#))?;
    let guard = || trace(&["guard", "--server", "demo", "--taint", "--", "cat"], GUARD_LINES);
    let usual = HOOK_CALLS.map(hook).into_iter().chain([guard()]);
    // A guard lives long enough to parse changed maps and to start a journal file, and that code then stays resident.
    ["cache", "journal"].iter().try_for_each(|folder| fs::remove_dir_all(home.join(".handrail").join(folder)))?;
    usual.chain([guard()]).collect()
}

/// A function's addresses, a pattern for its file, and its section. `line` is like `1a0 1a0 2f 16 /x/libc.a(a.o):(.text)`.
fn code_section(line: &str) -> Option<(std::ops::Range<u64>, String, &str)> {
    let (place, section) = line.strip_suffix(')')?.rsplit_once(":(").filter(|(_, name)| name.starts_with(".text"))?;
    let mut columns = place.split_whitespace();
    let (start, length) = (hex(columns.next()?)?, hex(columns.nth(1)?)?);
    let file = place.rsplit(['/', ' ']).next()?;
    let file = match file.strip_prefix("libc.a(") {
        Some(member) => format!("*libc.a:{}", member.strip_suffix(')')?),
        None => format!("*{}-*", file.split_once('-').filter(|(name, _)| !name.contains('('))?.0),
    };
    Some((start..start + length, file, section))
}

/// Each build has hashes of its own in the names: `17h…E` at the end, or `Cs…_` before each crate.
fn without_hashes(section: &str) -> String {
    let section = section.split(".llvm.").next().unwrap_or(section);
    if let Some((name, _)) = section.rsplit_once("17h").filter(|_| section.contains("._ZN")) {
        return format!("{name}17h*");
    }
    let mut pieces = section.split("Cs");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |name, piece| match piece.split_once('_') {
        Some((hash, rest)) if (8..=11).contains(&hash.len()) => format!("{name}Cs*_{rest}"),
        _ => format!("{name}Cs{piece}"),
    }) + "*"
}

fn hex(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}
