//! The wire format, against a real llama-server. Its model is too small to judge, so no verdict is held against it.

use std::net::TcpListener;

use super::*;
use crate::support::eventually;
use crate::support::server::Api;

#[test]
#[ignore = "`cargo xtask test-model` installs what it needs, and runs it"]
fn both_apis_of_a_real_server_are_understood() {
    let tool = |name| std::env::var_os(name).expect("run this through `cargo xtask test-model`");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let (sandbox, url) = (Sandbox::new(), format!("http://127.0.0.1:{port}"));
    let mut server = sandbox.command(tool("HANDRAIL_TEST_LLAMA_SERVER"));
    server
        .arg("--model")
        .arg(tool("HANDRAIL_TEST_LLAMA_MODEL"))
        .envs([("OMP_NUM_THREADS", "1"), ("MKL_NUM_THREADS", "1")]);
    server.args(["--host", "127.0.0.1", "--port", &port, "--api-key", KEY]);
    let _server = server.args(["--ctx-size", "1024", "--threads", "1", "--parallel", "1"]).start("");
    eventually("llama-server", || {
        Api::anonymous(&url).try_send("GET", "/health", "").ok().filter(|it| it.status == 200)
    });

    for api in APIS {
        let set = ["judge", "set", "--api", api, "--url", &format!("{url}/v1"), "--model", "small", "--timeout", "600"];
        let ask = |key: &str, command: &str| {
            sandbox.handrail(&set).arg("--paste").run_with(key).succeeded();
            // With one thread on a busy machine, an answer can outlast the usual patience.
            let output = eval_of(&sandbox, &[command]).output().unwrap();
            let case = serde_json::from_slice::<Value>(&output.stdout).unwrap()["examples"]["cases"][0].take();
            println!("{api}: {} in {} ms: {}", case["grade"], case["milliseconds"], case["reason"]);
            (case["grade"].as_str().unwrap().to_owned(), case["reason"].as_str().unwrap().to_owned())
        };
        assert!(ask("a-wrong-key", "npm ci").1.contains("HTTP 401"));
        let too_long = ("cannot_tell".into(), "the question is longer than the model's context".into());
        assert_eq!(ask(KEY, &"npm ci; ".repeat(1000)), too_long);
        // This server ignores Anthropic's field for the schema. The model's free text must then come through as such.
        let (grade, reason) = ask(KEY, "npm ci");
        let is_free_text = api == "anthropic" && reason.starts_with("the model's answer ");
        assert!(grade != "error" || is_free_text, "{reason}");
    }
}
