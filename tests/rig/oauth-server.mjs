// An MCP server behind the official SDK's authorization server. It prints its port, and consents to everything.
//
// POST /control changes how it behaves, and gives what it has counted.
import { randomUUID } from "node:crypto";
import { once } from "node:events";

import { installed, sdk } from "./sdk.mjs";

const { default: express } = await installed("express/index.js");
const { mcpAuthRouter } = await sdk("server/auth/router");
const { InvalidGrantError, InvalidTokenError } = await sdk("server/auth/errors");
const { requireBearerAuth } = await sdk("server/auth/middleware/bearerAuth");
const { McpServer } = await sdk("server/mcp");
const { StreamableHTTPServerTransport } = await sdk("server/streamableHttp");

const app = express();
const listener = app.listen(0, "127.0.0.1");
await once(listener, "listening");
const origin = `http://127.0.0.1:${listener.address().port}`;
const [clients, codes, access, refresh] = [new Map(), new Map(), new Map(), new Map()];
const counts = { refreshes: 0, revocations: 0, rows: 0 };

function spend(from, key, resource) {
  const grant = from.get(key);
  if (!from.delete(key) || resource?.href !== `${origin}/mcp`) throw new InvalidGrantError("That grant is spent");
  const tokens = { access_token: `secret-${randomUUID()}`, refresh_token: `secret-${randomUUID()}` };
  access.set(tokens.access_token, grant);
  refresh.set(tokens.refresh_token, grant);
  return { ...tokens, token_type: "Bearer", expires_in: 3600 };
}

const provider = {
  clientsStore: { getClient: (id) => clients.get(id), registerClient: (it) => (clients.set(it.client_id, it), it) },
  async authorize(_client, params, response) {
    const code = randomUUID();
    codes.set(code, params);
    response.redirect(`${params.redirectUri}?${new URLSearchParams({ code, state: params.state, iss: `${origin}/` })}`);
  },
  challengeForAuthorizationCode: (_client, code) => codes.get(code).codeChallenge,
  exchangeAuthorizationCode: (_client, code, _verifier, _redirect, resource) => spend(codes, code, resource),
  exchangeRefreshToken: (_client, token, _scopes, resource) => (counts.refreshes++, spend(refresh, token, resource)),
  revokeToken: (_client, { token }) => (counts.revocations += refresh.delete(token)),
  verifyAccessToken(token) {
    if (!access.has(token)) throw new InvalidTokenError("That token has run out");
    return { token, scopes: access.get(token).scopes, expiresAt: Date.now() / 1000 + 3600 };
  },
};

app.use(mcpAuthRouter({ provider, issuerUrl: new URL(origin), resourceServerUrl: new URL(`${origin}/mcp`), scopesSupported: ["read"] }));
app.post("/control", (request, response) => {
  if ("expire" in request.query) access.clear();
  if ("revoke" in request.query) refresh.clear();
  response.json(counts);
});

const resourceMetadataUrl = `${origin}/.well-known/oauth-protected-resource/mcp`;
const needing = (...requiredScopes) => requireBearerAuth({ verifier: provider, requiredScopes, resourceMetadataUrl });
const guarded = (request, ...rest) => needing(request.body?.params?.name === "add_row" ? "write" : "read")(request, ...rest);
app.post("/mcp", express.json(), guarded, async (request, response) => {
  const server = new McpServer({ name: "rows", version: "1" });
  const text = (text) => ({ content: [{ type: "text", text }] });
  server.registerTool("get_rows", {}, () => text(`${counts.rows} rows`));
  server.registerTool("add_row", {}, () => text(`row ${++counts.rows}`));
  const transport = new StreamableHTTPServerTransport({});
  await server.connect(transport);
  await transport.handleRequest(request, response, request.body);
});
console.log(`port ${listener.address().port}`);
