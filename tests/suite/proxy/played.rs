//! Servers whose part the test plays, and servers that fail.

use serde_json::{Value, json};

use super::{entry, hello, names, request, start};
use crate::support::mcp::{Guard, HandPlayed, Peer, call, stateless, text};
use crate::support::{Run, Sandbox, assert_mentions, eventually};

#[track_caller]
fn answer(server: &mut Peer, method: &str, result: Value) -> Value {
    let request = server.await_method(method);
    server.send(json!({"id": request["id"], "result": result}));
    request
}

fn tools(names: &[&str]) -> Value {
    json!({"tools": names.iter().map(|name| json!({"name": name})).collect::<Vec<_>>()})
}

/// `a` has `add_row` and `publish`, on a page each, and `b` has `get_row`.
fn with_two(sandbox: &Sandbox) -> (Guard, Peer, Peer) {
    let [a, b] = [0, 1].map(|_| HandPlayed::new(sandbox));
    let servers = json!({"a": entry(&a.command()), "b": entry(&b.command())});
    let (mut proxy, mut a, mut b) = (start(sandbox, servers, &["--list-wait", "50000"]), a.connect(), b.connect());
    proxy.client.send(hello());
    proxy.client.send(request(1, "tools/list", json!({})));
    for server in [&mut a, &mut b] {
        answer(server, "initialize", json!({"capabilities": {"tools": {}}}));
    }
    answer(&mut a, "tools/list", json!({"tools": [{"name": "add_row"}], "nextCursor": "more"}));
    assert_eq!(answer(&mut a, "tools/list", tools(&["publish"]))["params"]["cursor"], "more");
    answer(&mut b, "tools/list", tools(&["get_row"]));
    let mut both = [proxy.client.receive(), proxy.client.receive()];
    both.sort_by_key(|reply| reply["id"].as_u64());
    assert_eq!(names(&both[1], "tools"), ["add_row", "publish", "get_row"]);
    (proxy, a, b)
}

#[test]
fn ids_never_cross_and_large_values_keep_their_bytes() {
    let sandbox = Sandbox::new();
    let (mut proxy, mut a, mut b) = with_two(&sandbox);
    let odd =
        format!(r#"{{ "n": 123456789012345678901234567890, "half": "\ud83d", "a": "{}" }}"#, "x".repeat(16 << 20));
    proxy.client.send_raw(&format!(
        r#"{{"id":"0","method":"tools/call","params":{{"name":"add_row","arguments":{odd}}}}}{}"#,
        "\r\n"
    ));
    let sent = a.receive_raw();
    assert!(sent.contains(&odd));
    let id = sent.split("\"id\":").nth(1).unwrap().split(',').next().unwrap();

    for (server, word) in [(&mut a, "a"), (&mut b, "b")] {
        server.send_raw(&format!(
            "A banner\n{{\"id\":{id},\"method\":\"roots/list\",\"params\":{{\"of\":\"{word}\"}}}}\n"
        ));
    }
    for question in [proxy.client.receive(), proxy.client.receive()] {
        proxy.client.send(json!({"id": question["id"], "result": question["params"]}));
    }
    for (server, word) in [(&mut a, "a"), (&mut b, "b")] {
        assert_eq!(server.receive(), json!({"id": id.parse::<u64>().unwrap(), "result": {"of": word}}));
    }
    a.send(json!({"method": "notifications/progress", "params": {"progressToken": 1, "progress": 1}}));
    a.send_raw(&format!("{{\"id\":{id},\"result\":{{\"structuredContent\":{odd}}}}}\n"));
    assert_eq!(proxy.client.receive()["method"], "notifications/progress");
    let reply = proxy.client.receive_raw();
    assert!(reply.contains(&odd) && reply.contains(r#""id":"0","#));

    proxy.client.send(json!([call(2, "add_row", json!({}))]));
    assert_mentions(&proxy.client.receive_raw(), &["batch"]);
}

#[test]
fn a_held_or_hanging_call_holds_nothing_up_and_can_be_cancelled() {
    let sandbox = Sandbox::with_house_rules();
    let _hub = sandbox.start_hub();
    let (mut proxy, mut a, mut b) = with_two(&sandbox);
    proxy.client.send(call("held", "publish", json!({})));
    let ask = sandbox.await_ask();
    proxy.client.send(call("hangs", "add_row", json!({})));
    let hanging = a.receive();
    proxy.client.send(call(0, "get_row", json!({})));
    answer(&mut b, "tools/call", json!({"content": []}));
    assert_eq!(proxy.client.receive()["id"], 0);

    for id in ["held", "hangs"] {
        proxy.client.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    }
    assert_eq!(a.receive()["params"]["requestId"], hanging["id"]);
    eventually("the ask to end", || sandbox.open_asks().is_empty().then_some(()));
    sandbox.in_terminal(&format!("approve {ask}")).succeeded();
    a.send(json!({"id": hanging["id"], "result": {}}));
    a.send(json!({"method": "notifications/tools/list_changed"}));
    assert_eq!(proxy.client.receive()["method"], "notifications/tools/list_changed");
    proxy.client.send(request(1, "tools/list", json!({})));
    assert_eq!(a.receive()["method"], "tools/list", "the held call was never sent");
}

#[cfg(target_os = "linux")]
#[test]
fn servers_that_fail_die_or_come_late_leave_the_others_working() {
    let sandbox = Sandbox::new();
    let [good, late] = [0, 1].map(|_| HandPlayed::new(&sandbox));
    let servers = json!({
        "missing": {"command": "no-such-server"}, "unset": {"command": "cat", "env": {"K": "${NO_SUCH}"}},
        "late": entry(&late.command()), "good": entry(&good.command()),
    });
    let (mut proxy, mut good, mut late) =
        (start(&sandbox, servers, &["--list-wait", "2000"]), good.connect(), late.connect());
    proxy.client.send(hello());
    answer(&mut good, "initialize", json!({"capabilities": {"tools": {}}}));
    proxy.client.receive();
    proxy.client.send(request(1, "tools/list", json!({})));
    proxy.client.receive();
    answer(&mut good, "tools/list", tools(&["get_row"]));
    proxy.client.await_method("notifications/tools/list_changed");
    let listed = proxy.client.request(request(2, "tools/list", json!({})));
    assert_eq!(names(&listed, "tools"), ["get_row"], "the last list stands in for a slow server");
    let unknown = proxy.client.request(call(3, "add_row", json!({})));
    assert_mentions(
        &unknown["error"].to_string(),
        &["`add_row`", "`missing` has ended", "NO_SUCH", "`late` has not started"],
    );
    assert_mentions(&proxy.stderr(), &["`no-such-server` was not found"]);

    answer(&mut late, "initialize", json!({"capabilities": {"tools": {}}}));
    proxy.client.await_method("notifications/tools/list_changed");
    proxy.client.send(request(4, "tools/list", json!({})));
    answer(&mut late, "tools/list", tools(&["add_row"]));
    while names(&proxy.client.request(request(5, "tools/list", json!({}))), "tools").len() < 2 {}
    proxy.client.send(call(6, "add_row", json!({})));
    late.await_method("tools/call");
    end_server_of(&proxy, "late");
    let lost = std::iter::repeat_with(|| proxy.client.receive()).find(|reply| reply["id"] == 6).unwrap();
    assert_mentions(&lost.to_string(), &["`late`", "ended"]);
    eventually("the end to be noticed", || proxy.stderr().contains("late: the server has ended").then_some(()));
    assert_mentions(&text(&proxy.client.request(call(7, "add_row", json!({})))), &["`late` has ended", "did not run"]);
    proxy.client.send(call(8, "get_row", json!({})));
    assert_eq!(good.await_method("tools/call")["params"]["name"], "get_row");
    assert_eq!(proxy.stderr().matches("`no-such-server` was not found").count(), 1, "it is not started again");
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_that_ends_is_started_again_as_the_client_left_it() {
    let sandbox = Sandbox::new();
    let played = HandPlayed::new(&sandbox);
    let mut proxy = start(&sandbox, json!({"a": entry(&played.command())}), &["--list-wait", "50000"]);
    let (mut first, about) = (played.connect(), json!({"capabilities": {"tools": {}, "resources": {}}}));
    proxy.client.send(hello());
    answer(&mut first, "initialize", about.clone());
    proxy.client.receive();
    proxy.client.send(request(1, "tools/list", json!({})));
    answer(&mut first, "tools/list", tools(&["add_row"]));
    proxy.client.receive();
    proxy.client.request(request(2, "logging/setLevel", json!({"level": "debug"})));
    proxy.client.send(request(3, "resources/subscribe", json!({"uri": "rows://all"})));
    ["resources/list", "resources/templates/list", "resources/subscribe"]
        .into_iter()
        .for_each(|method| drop(answer(&mut first, method, json!({}))));
    first.send(json!({"id": 0, "method": "roots/list"}));
    let question = proxy.client.await_method("roots/list");

    end_server_of(&proxy, "a");
    assert_eq!(proxy.client.await_method("notifications/cancelled")["params"]["requestId"], question["id"]);
    drop(first);
    let mut second = played.connect();
    let greeting = second.receive();
    assert_eq!(greeting["method"], "initialize");
    assert_mentions(&text(&proxy.client.request(call(4, "add_row", json!({})))), &["started again", "did not run"]);
    proxy.client.send(json!({"id": question["id"], "result": {"roots": []}}));
    second.send(json!({"id": greeting["id"], "result": about}));
    let told = [0; 3].map(|_| second.receive());
    assert_eq!(
        json!([told[0]["method"], told[1]["params"], told[2]["params"]]),
        json!(["notifications/initialized", {"uri": "rows://all"}, {"level": "debug"}])
    );
    proxy.client.await_method("notifications/tools/list_changed");
    proxy.client.send(call(5, "add_row", json!({"row": 5})));
    assert_eq!(second.receive()["params"]["arguments"], json!({"row": 5}));
}

#[test]
fn a_server_is_not_told_that_the_client_takes_tasks() {
    let sandbox = Sandbox::new();
    let played = HandPlayed::new(&sandbox);
    let mut proxy = start(&sandbox, json!({"a": entry(&played.command())}), &["--list-wait", "50000"]);
    let (mut server, key) = (played.connect(), "io.modelcontextprotocol/clientCapabilities");
    let mut adding = stateless(call(1, "add_row", json!({})));
    adding["params"]["_meta"][key] = json!({"extensions": {"io.modelcontextprotocol/tasks": {}, "other": {}}});
    proxy.client.send(adding);
    let greeting = server.receive();
    server.send(json!({"id": greeting["id"], "error": {"code": -32601, "message": "No"}}));
    answer(&mut server, "server/discover", json!({"capabilities": {"tools": {}}}));
    answer(&mut server, "tools/list", tools(&["add_row"]));
    let sent = server.await_method("tools/call");
    for told in [&greeting["params"]["capabilities"], &sent["params"]["_meta"][key]] {
        assert_eq!(*told, json!({"extensions": {"other": {}}}));
    }
}

/// Every process below `pid`, with its command line.
fn descendants(pid: &str) -> Vec<(String, String)> {
    let read = |path: String| std::fs::read_to_string(path).unwrap_or_default();
    let children = read(format!("/proc/{pid}/task/{pid}/children"));
    let with_own =
        |child: &str| [vec![(child.to_owned(), read(format!("/proc/{child}/cmdline")))], descendants(child)].concat();
    children.split_whitespace().flat_map(with_own).collect()
}

fn end_server_of(proxy: &Guard, name: &str) {
    let all = descendants(&proxy.process.id().to_string());
    let (guard, _) = all.iter().find(|(_, line)| line.contains(&format!("--server={name}"))).unwrap();
    let (server, _) = descendants(guard).into_iter().find(|(_, line)| line == "cat\0").unwrap();
    std::process::Command::new("kill").arg(server).run().succeeded();
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_outlives_the_proxy_however_it_ends() {
    let ended = [None, Some("-TERM"), Some("-KILL")].map(|signal| {
        let sandbox = Sandbox::new();
        let mut proxy = start(&sandbox, json!({"a": entry(&["sh", "-c", "sleep 600 & sleep 600; true"])}), &[]);
        let pid = proxy.process.id().to_string();
        let has_started =
            |all: &Vec<(String, String)>| all.iter().filter(|(_, line)| line.starts_with("sleep")).count() == 2;
        let all = eventually("the server", || Some(descendants(&pid)).filter(has_started));
        match signal {
            Some(signal) => drop(sandbox.command("kill").args([signal, &pid]).run()),
            None => proxy.client.hang_up(),
        }
        (proxy, all, sandbox)
    });
    for (mut proxy, all, _sandbox) in ended {
        proxy.exit_code();
        let is_alive = |pid| std::fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|line| !line.is_empty());
        eventually("every child to end", || (!all.iter().any(|(pid, _)| is_alive(pid.clone()))).then_some(()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_s_own_file_works_as_it_is_saved() {
    let sandbox = Sandbox::new();
    let own = r#"{"command": "sh", "args": ["-c", "echo $K $PWD >\"$0\"", "${env:OUT}/${NAME:-made}"], "env": {"K": 1}, "cwd": "${userHome}"}"#;
    let text = format!(
        "\u{feff}{{ // Mine\r\n\"servers\": {{\"own\": {own}, \"off\": {{\"command\": \"touch\", \"args\": [\"off\"], \"disabled\": true}},\r\n\
         \"all\": {{\"command\": \"handrail\", \"args\": [\"proxy\", \"--config\", \"mcp.json\"]}},}}}}"
    );
    let run = |flags: &[&str]| {
        sandbox.handrail(&["proxy", "--config", "mcp.json"]).args(flags).env("OUT", &sandbox.project).run()
    };
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        sandbox.write("project/mcp.json", bytes);
        assert!(!run(&[]).succeeded().stderr.contains("all"));
        assert_eq!(sandbox.read("project/made"), format!("1 {}\n", sandbox.home.display()));
        std::fs::remove_file(sandbox.project.join("made")).unwrap();
    }
    assert!(!sandbox.project.join("off").exists());
    assert_mentions(&run(&["--", "--header", "K: V"]).stderr, &["for each guard"]);
    for (text, cause) in
        [("{\n\"mcpServers\": {", "line 2"), ("{}", "no `mcpServers`"), (r#"{"mcpServers": {}}"#, "no server")]
    {
        sandbox.write("project/mcp.json", text);
        assert_eq!(run(&[]).code, 2);
        assert_mentions(&run(&[]).stderr, &["mcp.json", cause]);
    }
}

#[test]
fn calls_reach_a_server_in_the_order_that_they_were_made() {
    let sandbox = Sandbox::new();
    let (mut proxy, mut a, _b) = with_two(&sandbox);
    (0..40).for_each(|row| proxy.client.send(call(row + 2, "add_row", json!({"row": row}))));
    let rows: Vec<_> = (0..40).map(|_| a.receive()["params"]["arguments"]["row"].as_u64().unwrap()).collect();
    assert_eq!(rows, (0..40).collect::<Vec<_>>());
}

#[test]
fn the_entry_s_switches_and_the_project_s_maps_hold_for_a_server_in_another_folder() {
    let sandbox = Sandbox::new();
    let rule = "[[rule]]\nid = 'rows'\ntext = 'No rows here.'\nresponse = 'stop'\ntools = ['add_row']\n";
    sandbox.write("project/.handrail/maps/ours.toml", rule);
    let elsewhere = sandbox.write("elsewhere/file", "");
    let played = HandPlayed::new(&sandbox);
    let mut server = entry(&played.command());
    server["cwd"] = json!(elsewhere.parent());
    let (mut proxy, mut a) = (start(&sandbox, json!({"a": server}), &["--server", "all"]), played.connect());
    proxy.client.send(hello());
    answer(&mut a, "initialize", json!({"capabilities": {"tools": {}}}));
    proxy.client.receive();
    proxy.client.send(request(1, "tools/list", json!({})));
    answer(&mut a, "tools/list", tools(&["add_row", "drop_row"]));
    let mut result_of = |id: u64, tool| {
        proxy.client.send(call(id, tool, json!({})));
        let reply = std::iter::repeat_with(|| proxy.client.receive()).find(|reply| reply["id"] == id).unwrap();
        reply["result"].to_string()
    };
    assert_mentions(&result_of(2, "add_row"), &["No rows here."]);
    sandbox.write(".handrail/config.toml", "[servers.all]\ndry_run = true\n");
    assert_mentions(&result_of(3, "drop_row").to_lowercase(), &["dry run"]);
}

#[test]
fn a_server_gets_no_variable_that_only_another_entry_names() {
    let sandbox = Sandbox::new();
    let shows = |name: &str| json!(["-c", format!("env > ~/{name}.part; mv ~/{name}.part ~/{name}; cat"), "${HOME}"]);
    let servers = json!({
        "a": {"command": "sh", "args": shows("a"), "env": {"KEY": "${A_TOKEN}"}},
        "b": {"command": "sh", "args": shows("b"), "env_vars": ["B_TOKEN"]},
        "off": {"command": "docker", "args": ["run", "-e", "C_TOKEN", "${PATH}"], "disabled": true},
        "remote": {"url": "http://127.0.0.1:1/mcp", "bearer_token_env_var": "D_TOKEN", "disabled": true},
    });
    let config = sandbox.write("servers.json", json!({"mcpServers": servers}).to_string());
    let set = ["A_TOKEN", "B_TOKEN", "C_TOKEN", "D_TOKEN", "HANDRAIL_JUDGE_KEY", "UNNAMED"];
    let mut command = sandbox.handrail(&["proxy", "--config"]);
    let _proxy = Guard::spawn(&sandbox, "proxy", command.arg(config).envs(set.map(|name| (name, "dummy"))));
    for (server, expected) in [("a", vec!["A_TOKEN", "KEY", "UNNAMED"]), ("b", vec!["B_TOKEN", "UNNAMED"])] {
        let shown = eventually("the server to start", || std::fs::read_to_string(sandbox.home.join(server)).ok());
        let mut got: Vec<_> = shown.lines().filter_map(|line| line.strip_suffix("=dummy")).collect();
        got.sort_unstable();
        assert_eq!(got, expected);
    }
}

#[test]
fn it_offers_what_its_servers_offer_and_passes_their_extensions_on() {
    let sandbox = Sandbox::new();
    let [a, b] = [0, 1].map(|_| HandPlayed::new(&sandbox));
    let servers = json!({"a": entry(&a.command()), "b": entry(&b.command())});
    let (mut proxy, mut a, mut b) = (start(&sandbox, servers, &["--list-wait", "50000"]), a.connect(), b.connect());
    proxy.client.send(hello());
    let of_a = json!({"tools": {}, "extensions": {"a.example/ui": {"v": 1}, "io.modelcontextprotocol/tasks": {}}});
    answer(&mut a, "initialize", json!({"capabilities": of_a}));
    answer(&mut b, "initialize", json!({"capabilities": {"logging": {}, "extensions": {"b.example/search": {}}}}));
    let extensions = json!({"a.example/ui": {"v": 1}, "b.example/search": {}});
    let offer = json!({"tools": {"listChanged": true}, "logging": {}, "extensions": extensions});
    assert_eq!(proxy.client.receive()["result"]["capabilities"], offer);

    proxy.client.send(request(1, "search/run", json!({"for": "x"})));
    assert_eq!(answer(&mut b, "search/run", json!({"found": 1}))["params"], json!({"for": "x"}));
    assert_eq!(proxy.client.receive()["result"]["found"], 1);
    proxy.client.send(request(2, "other", json!({})));
    let asked = a.await_method("other");
    a.send(json!({"id": asked["id"], "error": {"code": -32601, "message": "no"}}));
    answer(&mut b, "other", json!({"found": 2}));
    assert_eq!(proxy.client.receive()["result"]["found"], 2);
    assert_eq!(proxy.client.request(request(3, "tasks/get", json!({})))["error"]["code"], -32601);

    // An empty cursor is followed, and a server that then refuses it still has its tools listed.
    proxy.client.send(request(4, "tools/list", json!({})));
    answer(&mut a, "tools/list", json!({"tools": [{"name": "get_row"}], "nextCursor": ""}));
    let next = a.await_method("tools/list");
    assert_eq!(next["params"]["cursor"], "");
    a.send(json!({"id": next["id"], "error": {"code": -32602, "message": "bad cursor"}}));
    assert_eq!(names(&proxy.client.receive(), "tools"), ["get_row"]);
}
