import subprocess
import sys

from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain.messages import ToolMessage
from langchain.tools import tool
from langchain_openai import ChatOpenAI

from handrail import check


@tool
def shell(command: str) -> str:
    """Run a shell command."""
    return subprocess.getoutput(command)


@wrap_tool_call
def guard(request, run):
    call = request.tool_call
    answer = check(call["name"], call["args"])
    if answer["decision"] != "pass":
        return ToolMessage(answer["reason"], tool_call_id=call["id"], status="error")
    result = run(request)
    result.content += "\n" + answer.get("context", "")
    return result


agent = create_agent(ChatOpenAI(model="gpt-5.5", streaming=True), tools=[shell], middleware=[guard])
print(agent.invoke({"messages": [sys.argv[1]]})["messages"][-1].content)
