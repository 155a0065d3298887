//! Real servers of both generations, for a client of each.

use serde_json::{Value, json};

use super::{entry, hello, names, request, start};
use crate::support::http_servers::{EVERYTHING, RealServer};
use crate::support::mcp::{call, stateless, text};
use crate::support::{Sandbox, assert_mentions, tool};

#[test]
fn each_generation_of_client_reaches_each_generation_of_server() {
    let sandbox = Sandbox::new();
    let rule =
        "apps = ['new']\n[[rule]]\nid = 'r'\ntext = 'Not that.'\nresponse = 'stop'\ntools = ['echo']\naccess = 'any'";
    sandbox.write(".handrail/maps/m.toml", rule);
    let modern = RealServer::modern(&sandbox);
    let servers = json!({"old": entry(&["node", tool(EVERYTHING).to_str().unwrap()]), "new": {"url": modern.url()}});
    let [mut first, mut second] = [0, 1].map(|_| start(&sandbox, servers.clone(), &["--list-wait", "50000"]));
    let asking = |request: Value| {
        let mut request = stateless(request);
        request["params"]["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({"elicitation": {}});
        request
    };
    second.client.send(asking(request(0, "server/discover", json!({}))));
    let accepted = json!({"action": "accept", "content": {"name": "Reviewer"}});

    let client = &mut first.client;
    assert_mentions(client.request(hello())["result"]["instructions"].as_str().unwrap(), &["`old`"]);
    let tools = names(&client.request(request(1, "tools/list", json!({}))), "tools").join(" ");
    assert_mentions(&tools, &["old__echo", "get-sum", "add_row new__echo"]);
    let echoed = client.request(call(2, "old__echo", json!({"message": "hi"})));
    assert_eq!(
        (text(&echoed), &echoed["result"]["_meta"]["handrail/decision"]["verdict"]),
        ("Echo: hi".into(), &json!("allow"))
    );
    let stopped = client.request(call(3, "new__echo", json!({"message": "hi"})))["result"].clone();
    let (details, record) = (&stopped["_meta"]["handrail/decision"], sandbox.log().pop().unwrap());
    assert_eq!([&details["server"], &details["tool"], &details["findings"][0]["rule"]], ["new", "echo", "r"]);
    assert_eq!(
        (&stopped["isError"], &details["check"], &record["agent"]),
        (&json!(true), &record["id"], &json!("tests"))
    );

    client.send(call(4, "greet", json!({})));
    let question = client.await_method("elicitation/create");
    client.send(json!({"jsonrpc": "2.0", "id": question["id"], "result": accepted}));
    let mut both = [client.receive(), client.receive()];
    both.sort_by_key(|message| message["id"].is_null());
    assert_eq!(
        (text(&both[0]), &both[1]["method"]),
        ("Hello, Reviewer (asked)".into(), &json!("notifications/tools/list_changed"))
    );
    assert!(
        client.request(request(5, "prompts/get", json!({"name": "simple-prompt"})))["result"]["messages"].is_array()
    );
    let read = client.request(request(6, "resources/read", json!({"uri": "demo://resource/dynamic/text/7"})));
    assert_mentions(&read["result"]["contents"].to_string(), &["Resource 7"]);
    let partly = json!({"ref": {"type": "ref/prompt", "name": "completable-prompt"}, "argument": {"name": "department", "value": "E"}});
    assert_eq!(
        client.request(request(7, "completion/complete", partly))["result"]["completion"]["values"][0],
        "Engineering"
    );

    let client = &mut second.client;
    assert_eq!(client.receive()["result"]["supportedVersions"], json!(["2026-07-28"]));
    client.send(asking(request("ear", "subscriptions/listen", json!({"notifications": {"toolsListChanged": true}}))));
    client.await_method("notifications/subscriptions/acknowledged");
    let sum = client.request(asking(call(1, "get-sum", json!({"a": 1, "b": 2}))));
    assert_eq!((text(&sum).contains("is 3"), &sum["result"]["resultType"]), (true, &json!("complete")));
    for (tool, said) in [("trigger-elicitation-request", "Name: Reviewer"), ("greet", "Hello, Reviewer")] {
        let wanted = client.request(asking(call(2, tool, json!({}))))["result"].clone();
        let (key, question) = wanted["inputRequests"].as_object().unwrap().iter().next().unwrap();
        assert_eq!(question["method"], "elicitation/create");
        let mut again = asking(call(3, tool, json!({})));
        again["params"]["requestState"] = wanted["requestState"].clone();
        again["params"]["inputResponses"] = json!({key: accepted});
        assert_mentions(&text(&client.request(again)), &[said]);
    }
    client.send(asking(request(4, "tools/list", json!({}))));
    let listed = std::iter::repeat_with(|| client.receive()).find(|message| message["id"] == 4).unwrap();
    assert_eq!((&listed["result"]["ttlMs"], &listed["result"]["cacheScope"]), (&json!(0), &json!("private")));
    let mut again = asking(call(5, "greet", json!({})));
    again["params"]["inputResponses"] = json!({"who": accepted});
    client.send(again);
    let changed = client.await_method("notifications/tools/list_changed");
    assert_eq!(changed["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"], "ear");
}
