"""Asks Handrail about a tool call. The three examples beside this file use it."""

import json
import subprocess
from pathlib import Path


def check(tool: str, arguments: dict) -> dict:
    """Waits while a person is asked. The call may run only if `decision` is `pass`."""
    payload = {"tool_name": tool, "tool_input": arguments, "cwd": str(Path.cwd())}
    try:
        hook = [Path.home() / ".handrail/bin/handrail", "hook", "custom"]
        return json.loads(subprocess.run(hook, input=json.dumps(payload), stdout=subprocess.PIPE, text=True).stdout)
    except (OSError, ValueError) as error:
        return {"decision": "deny", "reason": f"Handrail gave no answer, so this did not run: {error}"}
