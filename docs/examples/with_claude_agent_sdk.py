import asyncio
import sys

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, HookMatcher

from handrail import check


async def guard(call, _id, _context):
    answer = await asyncio.to_thread(check, "shell", {"command": call["tool_input"]["command"]})
    if answer["decision"] == "pass":
        output = {"additionalContext": answer.get("context", "")}
    else:
        output = {"permissionDecision": "deny", "permissionDecisionReason": answer["reason"]}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **output}}


async def main():
    options = ClaudeAgentOptions(
        tools=["Bash"],
        allowed_tools=["Bash"],
        # With the user's settings, the hook of `handrail init` would check each call too.
        setting_sources=[],
        hooks={"PreToolUse": [HookMatcher(matcher="Bash", hooks=[guard], timeout=3600)]},
    )
    async with ClaudeSDKClient(options) as client:
        await client.query(sys.argv[1])
        async for message in client.receive_response():
            print(message)


asyncio.run(main())
