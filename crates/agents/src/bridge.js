// Handrail's plugin. It shows each tool call to Handrail's hook, and passes the answer on. `handrail undo` removes it.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import process from "node:process";

const setup = {};

const sharedHome = process.env.HANDRAIL_HOME || join(homedir(), ".handrail");
const program = setup.program ?? join(sharedHome, "bin", process.platform === "win32" ? "handrail.exe" : "handrail");

/** Resolves to the hook's answer. It never rejects, because some agents run the call when a plugin fails. */
function ask(hook_event_name, call) {
  return new Promise((resolve) => {
    // The hook is left to finish, so that a retry finds its work done.
    const timer = setup.deadline && setTimeout(resolve, setup.deadline, setup.ifLate);
    const settle = (output) => {
      clearTimeout(timer);
      try {
        const answer = JSON.parse(output);
        if (answer.decision === "pass" || answer.reason) return resolve(answer);
      } catch {
        // No answer.
      }
      resolve(existsSync(program) ? setup.ifFailed : setup.ifMissing);
    };
    try {
      const payload = JSON.stringify({ hook_event_name, ...call });
      const hook = execFile(program, setup.arguments, { windowsHide: true }, (_, output) => settle(output));
      hook.stdin.on("error", () => {}).end(payload);
    } catch {
      settle("");
    }
  });
}

const warned = new Set();

/** Why the call must not run, if it must not. */
async function refusal(call) {
  const { decision, reason, warning } = await ask("before", call);
  if (warning && !warned.has(warning)) console.warn(warning);
  warned.add(warning);
  return decision === "pass" ? undefined : reason;
}

/** What the model should read with the call's result, if anything. */
const note = async (call, tool_response) => (await ask("after", { ...call, tool_response })).context;
const withText = (content, text) => [...(content ?? []), { type: "text", text }];
const callOf = (tool_name, tool_input, tool_use_id, session_id, cwd) => ({ tool_name, tool_input, tool_use_id, session_id, cwd });

const pi = (api) => {
  const call = (event, context) => callOf(event.toolName, event.input, event.toolCallId, context.sessionManager?.getSessionId(), context.cwd);
  api.on("tool_call", async (event, context) => {
    const reason = await refusal(call(event, context));
    if (reason) return { block: true, reason };
  });
  api.on("tool_result", async (event, context) => {
    const text = await note(call(event, context), event.content);
    if (text) return { content: withText(event.content, text) };
  });
};

// Version 1 calls `server`, and version 2 `setup`.
const opencode = {
  id: "handrail",
  async server({ directory }) {
    const call = ({ tool, callID, sessionID }, input) => callOf(tool, input, callID, sessionID, directory);
    return {
      "tool.execute.before": async (event, { args }) => {
        const reason = await refusal(call(event, args));
        if (reason) throw new Error(reason);
      },
      "tool.execute.after": async (event, result) => {
        const text = await note(call(event, event.args), result?.output ?? result?.content);
        if (text && result?.content) result.content = withText(result.content, text);
        else if (text && result) result.output += `\n\n${text}`;
      },
    };
  },
  async setup(api) {
    // The calls that the code in `execute` makes come with its id.
    const scripts = new Set();
    const call = ({ tool, input, id, sessionID }) =>
      callOf(tool, input, scripts.has(id) && tool !== "execute" ? `${id}/${tool}` : id, sessionID, api.location.directory);
    await api.tool?.hook("execute.before", async (event) => {
      const reason = await refusal(call(event));
      if (reason) throw new Error(reason);
      if (event.tool === "execute") scripts.add(event.id);
    });
    await api.tool?.hook("execute.after", async (event) => {
      const text = await note(call(event), event.result?.content);
      if (event.tool === "execute") scripts.delete(event.id);
      if (text && event.result) event.result = { ...event.result, content: withText(event.result.content, text) };
    });
  },
};

const openclaw = {
  id: "handrail",
  register(api) {
    const folder = (context) => api.runtime.agent.resolveAgentWorkspaceDir(api.config, context.agentId ?? "main");
    const call = (event, input, context) => callOf(event.toolName, input, event.toolCallId, context.sessionId, folder(context));
    const before = async (event, context) => {
      const blockReason = await refusal(call(event, event.params, context));
      if (blockReason) return { block: true, blockReason };
    };
    const after = async (event, context) => {
      const text = await note(call(event, event.args, context), event.result.content);
      if (text) return { result: { ...event.result, content: withText(event.result.content, text) } };
    };
    api.on("before_tool_call", before, { timeoutMs: setup.deadline + 5000 });
    api.registerAgentToolResultMiddleware(after, { runtimes: ["openclaw"] });
  },
};

let clineFolder;
const clineCall = ({ toolCall, input, snapshot }) => callOf(toolCall.toolName, input, toolCall.toolCallId, snapshot?.conversationId, clineFolder);
const cline = {
  name: "handrail",
  manifest: { capabilities: ["hooks"] },
  setup(_, context) {
    clineFolder = context?.workspaceInfo?.rootPath ?? process.cwd();
  },
  hooks: {
    async beforeTool(event) {
      const reason = await refusal(clineCall(event));
      if (reason) return { skip: true, reason };
    },
    async afterTool(event) {
      const appendContext = await note(clineCall(event), event.result?.output);
      if (appendContext) return { appendContext };
    },
  },
};

const amp = (api) => {
  const folder = () => (api.system.workspaceRoot ? api.helpers.filePathFromURI(api.system.workspaceRoot) : process.cwd());
  const call = (event) => callOf(event.tool, event.input, event.toolUseID, event.thread?.id, folder());
  api.on("tool.call", async (event) => {
    const message = await refusal(call(event));
    // Its own permissions are asked too, whatever this says.
    return message ? { action: "reject-and-continue", message } : { action: "allow" };
  });
  api.on("tool.result", async (event) => {
    const text = await note(call(event), event.output);
    const output = typeof event.output === "string" ? event.output : JSON.stringify(event.output);
    if (text && event.status === "done") return { status: "done", output: `${output}\n\n${text}` };
  });
};

export default { pi, opencode, openclaw, cline, amp }[setup.adapter];
