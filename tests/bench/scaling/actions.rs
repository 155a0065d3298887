//! Commands and edits, through the hook. What breaks a rule comes last, so the verdict shows that all was read.

use serde_json::{Value, json};

use super::{Cost, Subject, measure, numbered};
use crate::support::Sandbox;

/// Rules that look at each command and at what it touches, and that nothing here breaks.
const BUSY_RULES: &str = r#"
[[rule]]
id = "by-path"
text = "Generated files are left alone."
response = "stop"
programs = ["cat", "mkdir", "remove-item", "rm"]
paths = ["generated/**"]

[[rule]]
id = "by-argument"
text = "Nothing skips its checks."
response = "stop"
on = ["shell"]
when = 'commands.exists(c, "--no-verify" in c.args)'
"#;

fn hook(agent: &str, tool: &str, input: Value, says: &[&str], present: Option<String>) -> Cost {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write(".handrail/maps/busy.toml", BUSY_RULES);
    present.map(|text| sandbox.write("project/site.css", text));
    measure(&sandbox, &["hook", agent], &sandbox.payload(tool, input), says)
}

pub fn commands(subject: &mut Subject) {
    let nested = format!("{}touch a#N{}\n", "( ".repeat(30), " )".repeat(30));
    for (items, large, start, item, end) in [
        ("commands in a list", 20_000, "", "mkdir -p src/part#N && ", "true"),
        ("stages of one pipeline", 20_000, "", "cat part#N | ", "wc"),
        ("arguments", 20_000, "rm -f ", "src/part#N.o ", ""),
        ("options", 20_000, "curl https://example.com ", "-d name#N=a ", ""),
        ("variables", 20_000, "", "name#N=$PWD/a; ", ""),
        ("commands nested 30 deep", 2_000, "", &nested, ""),
        ("PowerShell commands", 10_000, "", "Remove-Item src\\part#N.o -Force; ", ""),
        ("lines of a here-document", 30_000, "cat > notes.md <<END\n", "Line #N of the notes in $PWD\n", "END"),
        ("lines of inline Python", 20_000, "python3 - <<'END'\n", "open('part#N.txt').read()\n", "END"),
    ] {
        subject.shape(items, [5, large], |count| {
            let command = format!("{start}{}{end}\ntouch contract.md", String::from_iter(numbered(item, count)));
            hook("claude-code", "Bash", json!({"command": command}), &["\"deny\"", "Contracts are never"], None)
        });
    }
}

pub fn diffs(subject: &mut Subject) {
    const COLOUR: &str = "a { color: #f00 }\n";
    let nudged = &["design tokens"];
    for (items, large, start, item) in [
        ("files of a patch", 10_000, "", "*** Update File: src/part#N.css\n@@\n-a { top: 0 }\n+a { top: 1px }\n"),
        (
            "hunks of one file",
            100_000,
            "*** Update File: site.css\n",
            "@@ .a#N\n b {}\n-a { top: 0 }\n+a { top: 1px }\n",
        ),
    ] {
        subject.shape(items, [5, large], |count| {
            let body = String::from_iter(numbered(item, count));
            let last = if start.is_empty() { "*** Add File: site.css\n" } else { "" };
            let patch = format!("*** Begin Patch\n{start}{body}{last}+{COLOUR}*** End Patch");
            hook("codex", "apply_patch", json!({"command": patch}), nudged, None)
        });
    }
    subject.shape("lines written over as many others", [200, 200_000], |count| {
        let [old, new] =
            [".a#N { top: 0 }\n", ".a#N { top: 1px }\n"].map(|line| String::from_iter(numbered(line, count)));
        hook("claude-code", "Write", json!({"file_path": "site.css", "content": new + COLOUR}), nudged, Some(old))
    });
    subject.shape("bytes in one line", [4_000, 4_000_000], |count| {
        let input = json!({"file_path": "site.css", "old_string": "a", "new_string": "a{}".repeat(count / 3) + COLOUR});
        hook("claude-code", "Edit", input, nudged, None)
    });
}
