//! `[judge]`, as people type it and as `handrail judge` changes it.

use super::*;
use crate::support::assert_mentions;

const URL: &str = "http://127.0.0.1:11434/v1";

#[test]
fn set_and_forget_keep_the_rest_of_the_file() {
    let (sandbox, mine) = (Sandbox::new(), "# Mine\r\n[journal]\r\nkeep_days = 7 # a week\r\n");
    sandbox.write(CONFIG, mine);
    let none = judge(&sandbox, &[]);
    assert!(none.code == 1 && none.stdout.contains("judged rules are inactive"), "{}", none.stdout);
    for arguments in [&["test"][..], &["set", "--url", URL], &["set", "--url", "localhost:1", "--model", "m"]] {
        assert_eq!((judge(&sandbox, arguments).code, sandbox.read(CONFIG)), (2, mine.into()));
    }

    judge(&sandbox, &["set", "--url", URL, "--model", "small", "--timeout", "9"]).succeeded();
    let status = judge(&sandbox, &["set", "--model", "large", "--vision-model", "eyes", "--json"]).json();
    let expected = json!({"api": "openai", "url": URL, "model": "large", "vision_model": "eyes", "timeout": 9, "max_chars": 16000});
    assert_eq!((&status["settings"], &status["key_in"]), (&expected, &Value::Null));
    assert_mentions(&sandbox.handrail(&["status"]).run().stdout, &["The judge is large at http://127.0.0.1:11434"]);

    sandbox.write(CONFIG, sandbox.read(CONFIG) + "typo = 1\r\n");
    judge(&sandbox, &["forget"]).succeeded();
    assert_eq!(sandbox.read(CONFIG), mine);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let clean = format!("[judge]\napi = \"anthropic\"\nurl = \"{URL}\"\nmodel = \"M\"\n");
    let typed = format!("\u{feff}[Judge] # mine\r\nAPI = 'Anthropic'\r\nURL = ' {URL} '\r\nModel = 'M'");
    let [clean, typed] = [clean, typed].map(|text| {
        sandbox.write(CONFIG, text);
        judge(&sandbox, &["--json"]).succeeded().json()
    });
    assert_eq!((&typed, &clean["settings"]["timeout"]), (&clean, &json!(5)));
}

#[test]
fn each_fault_is_named_and_a_broken_table_is_not_taken_for_none() {
    let sandbox = Sandbox::new();
    let good = format!("[judge]\napi = 'openai'\nurl = '{URL}'\nmodel = 'm'\n");
    for (text, advice, is_usable) in [
        (good.replace("openai", "opneai"), "Did you mean `openai`?", false),
        (good.replace("model = 'm'", ""), "`model` is missing", false),
        (good.replace("http://", ""), "not a web address", false),
        (format!("{good}timeout = 5000"), "1 to 600 seconds", false),
        (format!("{good}timeuot = 9"), "Did you mean `timeout`?", true),
        (format!("{good}API_KEY = '{KEY}'"), "handrail judge set --paste", true),
    ] {
        sandbox.write(CONFIG, text);
        let lint = sandbox.handrail(&["rules", "lint"]).run();
        assert!(lint.code == 1 && lint.stdout.contains(advice) && !lint.stdout.contains(KEY), "{}", lint.stdout);
        let status = judge(&sandbox, &["--json"]).json();
        assert_eq!((&status["source"], status["problem"].is_null()), (&json!("own"), is_usable));
    }
}

#[test]
fn an_agent_may_look_at_the_judge_but_not_change_it() {
    let sandbox = Sandbox::new();
    let is_held = |words| {
        let decision = sandbox.check(json!({"kind": "shell", "command": format!("handrail {words}")}));
        decision["verdict"] != "allow"
    };
    let changes = ["judge set --url http://example.com", "judge --json forget", "judge --home /tmp/h set", "judge $X"];
    assert_eq!(changes.map(is_held), [true; 4]);
    assert_eq!(["judge", "judge status --json", "judge test", "rules eval"].map(is_held), [false; 4]);
}
