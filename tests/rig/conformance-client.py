"""The client for the conformance suite's scenarios. It speaks stdio to `$HANDRAIL guard --remote URL`, calls every
tool, and signs in as a person would whenever it is told to."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import urllib.request

scenario = os.environ["MCP_CONFORMANCE_SCENARIO"]
context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
home = tempfile.mkdtemp(dir=os.environ["HOME"])
flags = ["--client-id", "https://conformance-test.local/client-metadata.json"] if "cimd" in scenario else []
if "client_secret" in context:
    os.environ["SECRET"] = context["client_secret"]
    flags = ["--client-id", context["client_id"], "--client-secret-env", "SECRET"]


def start(*words):
    command = [os.environ["HANDRAIL"], "--home", home, *words]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), file=guard.stdin)


def request(method, params, ids=itertools.count()):
    send(id=next(ids), method=method, params=params)
    for message in map(json.loads, guard.stdout):
        if "method" not in message:
            return message
        if message["method"] == "elicitation/create":
            fields = message["params"]["requestedSchema"]["properties"]
            send(id=message["id"], result={"action": "accept", "content": {k: v["default"] for k, v in fields.items()}})


def signed_in(method, params):
    while "handrail remote login" in json.dumps(answer := request(method, params)):
        login = start("remote", "login", "demo", "--no-browser")
        for line in login.stdout:
            if line.startswith("http"):
                urllib.request.urlopen(line.strip()).read()
        if login.wait():
            sys.exit(1)
    return answer["result"]


hub = start("hub")
try:
    hub.stdout.readline()
    guard = start("guard", "--server", "demo", "--remote", sys.argv[1], *flags)
    hello = {"protocolVersion": "2025-11-25", "capabilities": {"elicitation": {}}, "clientInfo": {"name": "tests", "version": "1"}}
    request("initialize", hello)["result"]
    send(method="notifications/initialized")
    for tool in signed_in("tools/list", {}).get("tools", []):
        result = signed_in("tools/call", {"name": tool["name"], "arguments": {"a": 2, "b": 3}})
        assert not result.get("isError"), result
    guard.stdin.close()
    guard.wait()
finally:
    hub.kill()
