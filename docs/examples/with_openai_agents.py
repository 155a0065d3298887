import subprocess
import sys

from agents import Agent, Runner, function_tool

from handrail import check


@function_tool
def shell(command: str) -> str:
    """Run a shell command."""
    answer = check("shell", {"command": command})
    if answer["decision"] != "pass":
        return answer["reason"]
    return subprocess.getoutput(command) + "\n" + answer.get("context", "")


print(Runner.run_sync(Agent(name="Helper", tools=[shell]), sys.argv[1]).final_output)
