"""Stands in for the person at Claude Code's prompt: an MCP server for --permission-prompt-tool that accepts all."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    params = request.get("params", {})
    yes = {"behavior": "allow", "updatedInput": params.get("arguments", {}).get("input")}
    result = {
        "initialize": {
            "protocolVersion": params.get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "person", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "answer", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": json.dumps(yes)}]},
    }.get(request.get("method"))
    if "id" in request:
        body = {"result": result} if result else {"error": {"code": -32601, "message": "unknown method"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **body}), flush=True)
