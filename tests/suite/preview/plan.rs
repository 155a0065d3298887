use serde_json::{Value, json};

use crate::support::{Output, Run, Sandbox, assert_mentions};

fn plan(sandbox: &Sandbox, flags: &[&str], input: impl AsRef<[u8]>) -> Output {
    sandbox.handrail(&["plan", "--server", "files"]).args(flags).run_with(input)
}

fn write(path: &str, content: &str) -> Value {
    json!({"name": "write_file", "arguments": {"path": path, "content": content}})
}

#[test]
fn a_plan_shows_what_would_run_and_runs_and_journals_nothing() {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write("project/notes.txt", "one\ntwo\n");
    let calls = json!([
        {"name": "read_text_file", "arguments": {"path": "notes.txt"}},
        write("notes.txt", "one\nthree\n"),
        {"name": "edit_file", "arguments": {"path": "notes.txt", "edits": [{"oldText": "three", "newText": "four\u{1b}[2J"}]}},
        write("contract.md", "new\n"),
        {"server": "db", "name": "query", "arguments": {"sql": "DELETE FROM orders WHERE id = 1"}},
    ]);
    let planned = plan(&sandbox, &["--json"], calls.to_string());
    let report = planned.json();
    let steps = report["calls"].as_array().unwrap();
    assert_eq!(steps.iter().map(|step| &step["runs"]).collect::<Vec<_>>(), [true, true, true, false, true]);
    assert_eq!(report["summary"], json!({"calls": 5, "reads": 1, "writes": 4, "runs": 4, "asks": 0, "stops": 1}));
    assert_eq!(steps[1]["diffs"][0]["diff"], "--- notes.txt\n+++ notes.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+three\n");
    assert_mentions(steps[2]["diffs"][0]["diff"].as_str().unwrap(), &[" one\n-three\n+four"]);
    assert_mentions(steps[3]["diffs"][0]["diff"].as_str().unwrap(), &["--- /dev/null"]);
    assert_eq!((&steps[4]["risk"], planned.code), (&json!("high"), 1));

    let shown = plan(&sandbox, &[], calls.to_string()).stdout;
    let rule = steps[3]["findings"][0]["text"].as_str().unwrap();
    assert_mentions(
        &shown,
        &["5. db: query  write, high risk", "Effect: ", "Why it is a write: ", "  | -two", "+four<U+001B>", rule],
    );
    assert_mentions(&shown, &["4 would run, 0 would wait for approval, 1 would be stopped"]);
    assert_eq!((sandbox.read("project/notes.txt"), sandbox.log().len()), ("one\ntwo\n".into(), 0));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_plan() {
    let sandbox = Sandbox::new();
    let (first, second) = (write("a.txt", "a, ] // # \"\\"), json!({"name": "list_directory"}));
    let clean = plan(&sandbox, &["--json"], format!("{first}\n{second}\n")).succeeded().json();
    assert_eq!(clean["summary"]["calls"], 2);
    let pretty = format!("\u{feff}[ // mine\n{first:#}, /* and */\n{second},\n]\n").replace('\n', "\r\n");
    let utf16: Vec<u8> = pretty.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cased =
        format!("# mine\n\n{first},\n{second}").replace("\"name\"", "\"Name\"").replace("arguments", "ARGUMENTS");
    let logged = format!("{}\n{second:#}", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": first}));
    for saved in [pretty.into_bytes(), utf16, cased.into_bytes(), logged.into_bytes()] {
        let file = sandbox.write("calls.json", &saved);
        assert_eq!(plan(&sandbox, &["--json", file.to_str().unwrap()], "").json(), clean);
        assert_eq!(plan(&sandbox, &["--json", "-"], saved).json(), clean);
    }
}

#[test]
fn bad_input_is_named_and_gives_no_plan() {
    let sandbox = Sandbox::new();
    for (input, cause) in [
        ("{\"name\": \"a\"}\n{\"name\": oops}", "line 2"),
        ("[{\"name\": \"a\"}, {\"arguments\": {}}]", "call 2: it has no `name`"),
        ("{\"name\": \"a\", \"args\": {}}", "unknown key `args`"),
        ("{\"name\": \"a\", \"arguments\": [1]}", "not an object"),
        ("{\"name\": \"a\", \"name\": \"b\"}", "twice"),
    ] {
        let refused = plan(&sandbox, &[], input);
        assert_eq!((refused.code, refused.stdout.as_str()), (2, ""));
        assert_mentions(&refused.stderr, &[cause]);
    }
    assert_mentions(&plan(&sandbox, &["absent.json"], "").stderr, &["absent.json"]);
}

#[test]
fn a_plan_shows_no_guarded_file_and_says_which_maps_it_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.env", "plain words\n");
    sandbox.write(".handrail/maps/shop.toml", "apps = ['shop']");
    let planned = sandbox.handrail(&["plan"]).run_with(write(".env", "A=1\n").to_string());
    assert!(!planned.stdout.contains("plain words"), "{}", planned.stdout);
    assert_mentions(&planned.stdout, &["a rule blocks reading this file"]);
    assert_mentions(&planned.stderr, &["--server", "left out: shop"]);
}
