//! The wire format, against a real llama-server. Its model is too small to judge, so no verdict is held against it.

use std::net::TcpListener;

use super::*;
use crate::support::server::Api;
use crate::support::{Running, assert_mentions, eventually};

/// Gives its base address.
fn start_llama(sandbox: &Sandbox, flags: &[&str]) -> (Running, String) {
    let tool = |name| std::env::var_os(name).expect("run this through `cargo xtask test-model`");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let mut command = sandbox.command(tool("HANDRAIL_TEST_LLAMA_SERVER"));
    command.envs([("OMP_NUM_THREADS", "1"), ("MKL_NUM_THREADS", "1")]);
    command.arg("--model").arg(tool("HANDRAIL_TEST_LLAMA_MODEL")).args(flags);
    command.args(["--host", "127.0.0.1", "--port", &port, "--api-key", KEY]);
    let server = command.args(["--ctx-size", "1024", "--threads", "1", "--parallel", "1"]).start("");
    let api = Api::anonymous(&format!("http://127.0.0.1:{port}"));
    eventually("llama-server", || api.try_send("GET", "/health", "").ok().filter(|reply| reply.status == 200));
    (server, format!("{}/v1", api.url))
}

#[test]
#[ignore = "`cargo xtask test-model` installs what it needs, and runs it"]
fn both_apis_of_a_real_server_are_understood() {
    // It ignores Anthropic's field for the schema, and its model cannot keep to one unaided.
    let grammar = r#"root ::= "{\"reason\":\"" [a-zA-Z .]{1,60} "\",\"verdict\":\"" ("violates" | "complies") "\"}""#;
    for (api, flags) in APIS.into_iter().zip([&[][..], &["--grammar", grammar]]) {
        let sandbox = Sandbox::new();
        let (_server, url) = start_llama(&sandbox, flags);
        let set = ["judge", "set", "--api", api, "--url", &url, "--model", "small", "--timeout", "600", "--paste"];
        let ask = |key: &str, command: &str| {
            sandbox.handrail(&set).run_with(key).succeeded();
            // With one thread on a busy machine, an answer can outlast the usual patience.
            let output = eval_of(&sandbox, &[command]).output().unwrap();
            let case = serde_json::from_slice::<Value>(&output.stdout).unwrap()["examples"]["cases"][0].take();
            println!("{api}: {} in {} ms: {}", case["grade"], case["milliseconds"], case["reason"]);
            ["grade", "reason"].map(|field| case[field].as_str().unwrap().to_owned())
        };
        assert_mentions(&ask("a-wrong-key", "npm ci")[1], &["HTTP 401"]);
        let too_long = ["cannot_tell", "the question is longer than the model's context"];
        assert_eq!(ask(KEY, &"npm ci; ".repeat(1000)), too_long);
        let [grade, reason] = ask(KEY, "npm ci");
        assert!(grade != "error" && reason != too_long[1], "{reason}");
    }
}
