//! The key, and where it is kept.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::support::desktop::Desktop;
use crate::support::mcp::{Guard, call};
use crate::support::{assert_lacks, assert_mentions, binary};

fn set(sandbox: &Sandbox, api: &str, url: &str) -> Output {
    let arguments = ["judge", "set", "--api", api, "--url", url, "--model", "m", "--timeout", "30", "--paste"];
    sandbox.handrail(&arguments).run_with(format!("\u{feff}{KEY}\r\n"))
}

#[test]
fn the_key_goes_to_the_origin_that_it_was_given_for_and_no_other() {
    for api in APIS {
        let (model, other, sandbox) = (Scripted::start(knows_pnpm), Scripted::start(knows_pnpm), Sandbox::new());
        assert_mentions(&set(&sandbox, api, &model.url).succeeded().stderr, &["no keychain", "keys/judge"]);
        let file = sandbox.home.join(".handrail/keys/judge");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        judge(&sandbox, &["test"]).succeeded();
        assert_eq!(model.requests()[0].key(), Some(KEY));
        assert_lacks(&(sandbox.read(CONFIG) + &judge(&sandbox, &["--json"]).succeeded().stdout), "[judge]", &[KEY]);

        sandbox.write(CONFIG, other.config_for(api, 30));
        assert_mentions(&judge(&sandbox, &["status"]).stdout, &["No key is sent", model.url.trim_end_matches("/v1")]);
        judge(&sandbox, &["test"]).succeeded();
        assert_eq!(other.requests()[0].key(), None);

        judge(&sandbox, &["forget", "--key"]).succeeded();
        assert!(!file.exists() && sandbox.read(CONFIG).contains("[judge]"));
    }
}

#[test]
fn a_secret_service_with_no_keyring_counts_as_no_keychain() {
    let (model, sandbox) = (Scripted::start(knows_pnpm), Sandbox::new());
    // The bus starts GNOME Keyring on demand, and no login has made it a keyring.
    let mut command = sandbox.command("dbus-run-session");
    command.arg(binary("handrail")).args(["judge", "set", "--url", &model.url, "--model", "m", "--paste"]);
    assert_mentions(&command.run_with(KEY).succeeded().stderr, &["org.freedesktop.secrets", "keys/judge"]);
}

#[test]
fn a_long_secret_is_kept_in_entries_that_windows_would_take() {
    let (model, sandbox) = (Scripted::start(knows_pnpm), Sandbox::new());
    let desktop = Desktop::start(&sandbox);
    let judge = |words: &[&str], key: &str| desktop.command(binary("handrail")).arg("judge").args(words).run_with(key);
    let lengths = || {
        let all = desktop.command("secret-tool").args(["search", "--all", "service", "handrail"]).run().stdout;
        all.lines().filter_map(|line| line.strip_prefix("secret = ")).map(str::len).collect::<Vec<_>>()
    };
    for (length, entries) in [(3000, 4), (1281, 3), (4000, 5), (1280, 1), (2560, 3)] {
        let key: String =
            (length..).flat_map(|number: usize| number.to_string().into_bytes()).map(char::from).take(length).collect();
        judge(&["set", "--url", &model.url, "--model", "m", "--timeout", "30", "--paste"], &key).succeeded();
        judge(&["test"], "").succeeded();
        assert_eq!(model.requests().last().unwrap().key(), Some(key.as_str()));
        let lengths = lengths();
        assert!(lengths.len() == entries && lengths.iter().all(|length| 2 * length <= 2560), "{lengths:?}");
    }
    judge(&["forget", "--key"], "").succeeded();
    assert_eq!(lengths(), [0; 0]);
}

#[test]
fn a_key_from_a_variable_goes_only_where_the_other_variable_says() {
    let model = Scripted::start(knows_pnpm);
    let sandbox = machine_with(&model, "openai");
    for (url, expected) in [("", None), ("https://example.com", None), (&model.url, Some(KEY))] {
        let variables = [("HANDRAIL_JUDGE_KEY", KEY), ("HANDRAIL_JUDGE_URL", url)];
        sandbox.handrail(&["judge", "test"]).envs(variables).run().succeeded();
        assert_eq!(model.requests().last().unwrap().key(), expected);
    }
}

#[test]
fn the_key_follows_no_redirect_and_shows_in_no_error() {
    let (elsewhere, sandbox) = (Scripted::start(knows_pnpm), Sandbox::new());
    let headers = vec![("location", format!("{}/messages", elsewhere.url))];
    let moved = Scripted::start(move |_| Reply::Http { status: 307, headers: headers.clone(), body: String::new() });
    set(&sandbox, "anthropic", &moved.url).succeeded();
    assert_mentions(&judge(&sandbox, &["test"]).stdout, &["redirects"]);
    assert!(elsewhere.requests().is_empty());

    let echoing = Scripted::start(|request| Reply::status(401, &format!("{} is wrong", request.key().unwrap())));
    set(&sandbox, "openai", &echoing.url).succeeded();
    assert_mentions(&judge(&sandbox, &["test"]).stdout, &["HTTP 401: [redacted] is wrong"]);
}

#[test]
fn a_key_for_plain_http_to_another_machine_is_refused_and_nothing_changes() {
    let sandbox = Sandbox::new();
    let output = set(&sandbox, "openai", "http://model.example.com/v1");
    assert_mentions(&output.stderr, &["plain HTTP"]);
    assert_eq!((output.code, sandbox.home.join(CONFIG).exists()), (2, false));
}

#[test]
fn no_key_reaches_a_guarded_server_or_a_review_s_check() {
    let sandbox = crate::review::project();
    let variables = [("HANDRAIL_JUDGE_KEY", KEY), ("HANDRAIL_KEY", ""), ("OTHER_KEY", "kept")];
    let tell = format!("env | grep _KEY= >> '{}'", sandbox.home.join("seen").display());
    let mut guard = sandbox.handrail(&["guard", "--server", "demo", "--", "sh", "-c", &tell]);
    Guard::spawn(&sandbox, "guard", guard.envs(variables)).exit_code();
    let mut review = sandbox.handrail(&["review", "mcp", "--root", "src", "--check", &tell]);
    let mut review = Guard::spawn(&sandbox, "review", review.envs(variables));
    review.client.initialize();
    review.client.request(call(1, "submit_file", json!({"path": "a.txt", "content": "a"})));
    review.client.request(call(2, "stage_candidate_for_review", json!({"path": "a.txt"})));
    assert_eq!(sandbox.read("seen"), "OTHER_KEY=kept\n".repeat(2));
}
