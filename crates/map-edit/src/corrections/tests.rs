use handrail_analysis::{Action, Operation, private};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::corrections::classify::{Reach, classify};
use crate::corrections::instant::catches;
use crate::corrections::{Lesson, closest, corrected, draft_rule};

#[derive(Deserialize)]
struct Labelled {
    label: String,
    prompt: String,
    #[serde(default)]
    after_rejection: bool,
}

/// The manual's row for a set: corrections kept, other prompts kept, general ones seen, and others taken for general.
fn figures(name: &str, cases: &str) -> String {
    let sort = |Labelled { label, prompt, after_rejection }| match classify(&prompt, after_rejection) {
        Some(Reach::General) => (label, "general"),
        Some(Reach::Once) => (label, "once"),
        None => (label, "other"),
    };
    let cases: Vec<_> = cases.lines().map(|line| sort(serde_json::from_str(line).unwrap())).collect();
    let share = |labels: &[&str], found: &[&str]| {
        let labelled = || cases.iter().filter(|case| labels.contains(&case.0.as_str()));
        format!("{} of {}", labelled().filter(|case| found.contains(&case.1)).count(), labelled().count())
    };
    let (kept, general) = (&["once", "general"][..], &["general"][..]);
    let all = [share(kept, kept), share(&["other"], kept), share(general, general), share(&["once", "other"], general)];
    format!("| {name} | {} |", all.join(" | "))
}

#[test]
fn the_classifier_does_as_well_as_the_manual_says() {
    for row in [
        figures("Fitted", include_str!("../../../../tests/cases/prompts-model-labelled.jsonl")),
        // Written after the classifier was settled. Fit nothing to it.
        figures("Unseen", include_str!("../../../../tests/cases/prompts-unseen-model-labelled.jsonl")),
    ] {
        assert!(include_str!("../../../../docs/reference/corrections.md").contains(&row), "{row}");
    }
}

#[test]
fn a_long_prompt_is_a_task_however_it_starts() {
    assert_eq!(classify(&format!("No, use pnpm. {}", "Then do more. ".repeat(50)), true), None);
}

fn shell(command: &str) -> Action {
    serde_json::from_value(json!({"kind": "shell", "command": command})).unwrap()
}

fn edit(path: &str, content: &str) -> Action {
    serde_json::from_value(json!({"kind": "edit", "path": path, "content": content})).unwrap()
}

fn lesson<'a>(words: &'a str, action: &'a Action) -> Lesson<'a> {
    Lesson { words, action, properties: &[] }
}

#[test]
fn a_correction_recurs_in_other_words_but_not_in_its_opposite() {
    let action = shell("true");
    let is_same = |one, other| closest(lesson(one, &action), [((), lesson(other, &action))]).is_some();
    for (one, other) in [
        ("no, use pnpm", "We use pnpm here, not npm."),
        ("use pnpm, not npm", "don't run npm"),
        ("No, use the design tokens, not hex colours.", "don't hard-code colors, take them from the tokens"),
        ("Don't edit the migrations", "leave the migration files alone"),
        ("stop pushing to master", "don't push straight to main!"),
        ("You forgot to update the changelog.", "you didn't update the CHANGELOG again"),
        ("no more console.log", "Don't use console.log, use the logger"),
        ("stop adding comments", "don't write comments"),
    ] {
        assert!(is_same(one, other) && is_same(other, one), "{one} / {other}");
    }
    for (one, other) in [
        ("use pnpm, not npm", "use npm, not pnpm"),
        ("use pnpm, not npm", "use yarn, not npm"),
        ("no, use pnpm", "don't use pnpm"),
        ("no, that's wrong", "no, that's wrong"),
        ("don't edit the migrations", "don't edit the tests"),
        ("don't delete the tests", "don't skip the tests"),
        ("You forgot to update the changelog.", "you forgot to update the lockfile"),
        ("no, make the button blue", "no, make the button bigger"),
    ] {
        assert!(!is_same(one, other) && !is_same(other, one), "{one} / {other}");
    }
    assert_eq!(closest(lesson("use pnpm", &action), [((), lesson("use pnpm", &edit("a", "")))]), None);
}

#[test]
fn a_rule_takes_its_selectors_from_the_action_and_its_text_from_the_words() {
    let action = shell("cd web && npm install left-pad | tail -1");
    let expected = json!({
        "id": "use-pnpm-not-npm", "text": "Use pnpm, not npm.", "response": "nudge",
        "quote": {"words": "No, use pnpm, not npm"}, "on": ["shell"], "programs": ["npm"], "judge": true,
        "instant": {"violates": "commands.exists(c, c.program == \"npm\")"}, "breaks": [action],
    });
    assert_eq!(draft_rule(&[lesson("No, use pnpm, not npm", &action)]), Some(expected));
    assert_eq!(draft_rule(&[lesson("never do that again", &action)]), None);

    let call = serde_json::from_value(json!({"kind": "tool", "app": "shop", "tool": "list_orders"})).unwrap();
    let fetch = serde_json::from_value(json!({"kind": "fetch", "url": "https://old.example.com/a"})).unwrap();
    for (words, action, keys) in [
        ("always use rem", edit("src/a.scss", "x"), json!({"on": ["edit"], "paths": ["*.{css,scss,sass,less}"]})),
        ("always pin versions", edit("ops/Dockerfile", "x"), json!({"paths": ["Dockerfile"]})),
        ("never touch the migrations", edit("db/migrations/1.sql", "x"), json!({"paths": ["migrations"]})),
        ("use rg, not grep", shell("grep -r a . > found"), json!({"programs": ["grep"]})),
        ("use rg, not grep", shell("grep -r a ."), json!({"access": "any"})),
        (
            "always filter by date",
            call,
            json!({"tools": ["list_orders"], "when": "app in [\"shop\"]", "access": "any"}),
        ),
        ("never trust those docs", fetch, json!({"on": ["fetch"], "hosts": ["old.example.com"]})),
    ] {
        let rule = draft_rule(&[lesson(words, &action)]).unwrap();
        keys.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&rule[key], value, "{rule}"));
    }
}

#[test]
fn an_instant_check_catches_what_the_words_name_and_no_more() {
    let check = |words, action: &Action| draft_rule(&[lesson(words, action)]).unwrap()["instant"]["violates"].clone();
    let js = |content| edit("a.js", content);
    for (words, corrected, caught, spared) in [
        ("no, use pnpm", shell("npm i a"), shell("cd a && npm ci"), shell("pnpm add npm")),
        ("never push to main", shell("git push origin main"), shell("git push -u up main"), shell("git push origin a")),
        ("don't use `git add .`", shell("git add ."), shell("git add -v ."), shell("git add a")),
        ("Never use --no-verify!", shell("git commit --no-verify"), shell("git push --no-verify"), shell("git commit")),
        ("never force-push", shell("git push -f"), shell("git push --force up"), shell("git push")),
        ("never use sudo", shell("sudo pip install a"), shell("ls; sudo pip list"), shell("pip install sudo")),
        ("use const, not var", js("var a"), js("for (var b;;)"), js("const variable")),
        ("no more console.log() calls", js("console.log(1)"), js(" console.log(2)"), js("console_log")),
        ("Never use !important", js("a !important"), js("b!important;"), js("important")),
        ("use tokens, not hex colours", js("color: #f00"), js("fill: rgb(1,2,3)"), js("#add { color: var(--a) }")),
        ("stop using inline styles", js("<a style={x}>"), js("<b style=\"\">"), js("<a class='style'>")),
    ] {
        let check = check(words, &corrected);
        let check = check.as_str().unwrap_or_else(|| panic!("no check for: {words}"));
        assert!(catches(check, &caught) && !catches(check, &spared), "{words}: {check}");
    }
    assert_eq!(check("never edit the vendor folder", &edit("vendor/a.go", "x")), "true");
    for (words, corrected) in [
        ("never push without asking", shell("git push")),
        ("never use npm unless pnpm is missing", shell("npm i")),
        ("use pnpm, not yarn", shell("npm i")),
        ("never repeat yourself", js("// repeat yourself")),
        ("never delete the vendor folder's licences", edit("vendor/a.go", "x")),
        ("always name things well", js("let a")),
    ] {
        assert_eq!(check(words, &corrected), Value::Null, "{words}");
    }
}

#[test]
fn the_corrected_action_is_the_one_that_the_words_are_about() {
    let read = Action { operation: Operation::Read { path: "~/notes.md".into() }, cwd: None };
    let done = [edit("a.css", "a { color: #f00 }"), shell("npm test"), edit("b.ts", "x"), read];
    let corrected = |words| corrected(words, &done, |action| action).unwrap().operation.headline();
    assert_eq!(corrected("never hard-code colours"), "write a.css");
    assert_eq!(corrected("use pnpm, not npm"), "npm test");
    assert_eq!(corrected("no, that's wrong"), "write b.ts");
}

#[test]
fn addresses_phones_and_keys_are_taken_out() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    for (source, expected) in [
        ("mail <Zoë.b+x@mail.example.co.uk>, or a@example.com.", "mail <[email]>, or [email]."),
        ("+1 (415) 555-0132 or (415) 555-0132 3 times", "[phone] or [phone] 3 times"),
        ("tel:+442079460958, 020 7946 0958, 06.12.34.56.78", "tel:[phone], [phone], [phone]"),
        ("call 4155550132, 415.555.0132 or 555-0132.", "call [phone], [phone] or [phone]."),
        (&format!("use {token}, the password is hunter2!"), "use [redacted], the password is [redacted]"),
        ("415.555.0132x12, 415–555–0132, 电话13812345678是", "[phone]x12, [phone], 电话[phone]是"),
        (
            "the password is correcthorse, the db pass is s3cr3t",
            "the password is [redacted], the db pass is [redacted]",
        ),
        ("the password for staging is Tr0ub4dor&3.", "the password for staging is [redacted]."),
        (
            "use the password \"open sesame\" or pw hunter2",
            "use the password \"[redacted] [redacted]\" or pw [redacted]",
        ),
        ("no, hunter2 is the password", "no, [redacted] is the password"),
        ("use 550e8400-e29b-41d4-a716-446655440000 as the API key.", "use [redacted] as the API key."),
        ("the secret key is aBcDeFgH/IjKlMnOp/QrStUvWx", "the secret key is [redacted]"),
        ("X-Sign 9f86d081884c7d659a2feaa0c55ad015", "X-Sign [redacted]"),
    ] {
        assert_eq!(private::text(source), expected);
        assert_eq!(private::text(expected), expected);
    }
    for source in [
        "npm i left-pad@1.3.0 @scope/a; git clone git@example.com:a/b logo@2x.png",
        "on 2026-12-25 at 09:17, or 01.02.2026 10:00, v10.20.30 at 192.168.100.200:8080",
        "margin: 0 10px; viewBox='0 0 100 200' color: #001122 in 500-1000 ms",
        "the password is hashed, the password is wrong, the password is in the vault",
        "use argon2 as the password hash, use uuid4 as the key, and pass utf8 to it",
        "the key is missing from convertBase64ToUtf8String",
    ] {
        assert_eq!(private::text(source), source);
    }
}

#[test]
fn a_kept_action_is_bounded_and_a_cut_leaves_no_half_of_an_address() {
    let long = format!("{}someone@example.com {}", "a ".repeat(1495), "b ".repeat(1 << 20));
    let kept = json!(private::action(&edit("a", &long)).unwrap()).to_string();
    assert!(kept.len() < 3100 && kept.contains("more characters]") && !kept.contains("someone"), "{kept}");
    let arguments = json!({"a@example.com": {"Phone": 4155550132_u64, "apiKey": "x"}, "rows": vec![1; 5000]});
    let call =
        serde_json::from_value(json!({"kind": "tool", "app": "a", "tool": "b", "arguments": arguments})).unwrap();
    let kept = json!(private::action(&call).unwrap())["arguments"].clone();
    assert_eq!(kept["[email]"], json!({"Phone": "[phone]", "apiKey": "[redacted]"}));
    assert_eq!(kept["rows"][20], "… [4980 more items]");
}

#[test]
fn nothing_is_kept_of_what_goes_into_a_file_of_secrets() {
    for path in [".env.local", "api/.ENV", "certs/server.key", "~/.aws/credentials"] {
        assert_eq!(private::action(&edit(path, "SMTP=tiger")), Some(edit(path, "SMTP=[redacted]")));
    }
    let sample = edit(".env.example", "SMTP=tiger");
    assert_eq!(private::action(&sample), Some(sample));
}
