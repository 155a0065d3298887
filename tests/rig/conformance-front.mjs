// Lets the conformance suite, which speaks only HTTP, test a stdio command. It prints its port.
//
// Each session at /direct or /guarded starts a command that leads to the reference server, the second through
// `$HANDRAIL guard`. The servers all run in this process, since starting one takes a second.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";

import { installed, sdk } from "./sdk.mjs";

const { createServer } = await installed("@modelcontextprotocol/server-everything/dist/server/index.js");
const { StdioClientTransport } = await sdk("client/stdio");
const { StdioServerTransport } = await sdk("server/stdio");
const { StreamableHTTPServerTransport } = await sdk("server/streamableHttp");

/** Those of the suite's own tools that make a server speak during a call. */
function addTools(server) {
  const add = (name, work) =>
    server.registerTool(name, { description: name }, async (extra) => ({
      content: [{ type: "text", text: JSON.stringify((await work(extra)) ?? "done") }],
    }));
  const thrice = async (send) => {
    for (const step of [0, 50, 100]) await send(step);
  };
  add("test_simple_text", () => {});
  add("test_error_handling", () => Promise.reject(new Error("As asked")));
  add("test_tool_with_logging", () => thrice((data) => server.sendLoggingMessage({ level: "info", data })));
  add("test_tool_with_progress", ({ sendNotification, _meta: { progressToken } }) =>
    thrice((progress) => sendNotification({ method: "notifications/progress", params: { progressToken, progress, total: 100 } })),
  );
  add("test_sampling", () => server.server.createMessage({ messages: [{ role: "user", content: { type: "text", text: "Hi" } }], maxTokens: 9 }));
  add("test_elicitation", () => server.server.elicitInput({ message: "Who?", requestedSchema: { type: "object", properties: {} } }));
}

const servers = net.createServer((socket) => {
  const { server } = createServer();
  addTools(server);
  socket.on("error", () => {});
  void server.connect(new StdioServerTransport(socket, socket));
});
await once(servers.listen(0, "127.0.0.1"), "listening");
const direct = ["bash", "-c", `exec 3<>/dev/tcp/127.0.0.1/${servers.address().port}; cat <&3 & exec cat >&3`];
const commands = { "/direct": direct, "/guarded": [process.env.HANDRAIL, "guard", "--server", "everything", "--", ...direct] };

const sessions = new Map();
async function open([command, ...args]) {
  const front = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized: (id) => sessions.set(id, front) });
  const back = new StdioClientTransport({ command, args, stderr: "ignore" });
  let relatedRequestId;
  front.onmessage = (message) => {
    if (message.method === "tools/call") relatedRequestId = message.id;
    void back.send(message);
  };
  back.onmessage = (message) => {
    if (!message.method && message.id === relatedRequestId) relatedRequestId = undefined;
    front.send(message, message.method ? { relatedRequestId } : {}).catch(() => {});
  };
  await back.start();
  return front;
}

const front = http.createServer(async (request, response) => {
  const session = sessions.get(request.headers["mcp-session-id"]) ?? (await open(commands[request.url]));
  await session.handleRequest(request, response);
});
front.listen(0, "127.0.0.1", () => console.log(`port ${front.address().port}`));
