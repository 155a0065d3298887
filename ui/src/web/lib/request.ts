// One request to the team's server, with errors that a person can read.
import { whilePending } from "../../lib/pending";
import type { ApiError, JsonValue } from "../../lib/types";

const PATIENCE_MS = 30_000;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** The server's word for it, such as `unknown_argument`. */
    readonly word?: string,
  ) {
    super(message);
  }
}

export const isRefusal = (error: unknown, status: number): error is Refusal => error instanceof Refusal && error.status === status;

export const connection = {
  csrf: "",
  /** How far this device's clock runs ahead of the server's. */
  aheadMs: 0,
  /** Called when a reply suggests that the session has ended, or its role or workspace has changed. */
  ondoubt: () => {},
};

/** A time of the server's, on this device's clock. */
export const onThisClock = (time: string): number => Date.parse(time) + connection.aheadMs;

function compareClocks(response: Response): void {
  const ahead = Date.now() - Date.parse(response.headers.get("Date") ?? "");
  // The header has whole seconds, and took a while to get here.
  if (!Number.isNaN(ahead)) connection.aheadMs = Math.abs(ahead) > 5000 ? ahead : 0;
}

export async function request<Reply = unknown>(method: string, path: string, body?: object, patienceMs = PATIENCE_MS): Promise<Reply> {
  const headers = { ...(body && { "Content-Type": "application/json" }), ...(method !== "GET" && { "X-CSRF-Token": connection.csrf }) };
  let response: Response, text: string;
  try {
    const sent = fetch(`/v1/${path}`, { method, headers, body: JSON.stringify(body), cache: "no-store", signal: AbortSignal.timeout(patienceMs) });
    [response, text] = await whilePending(path, Promise.all([sent, sent.then((it) => it.text())]));
  } catch {
    throw new Error("The server cannot be reached. Check your connection, then try again.");
  }
  compareClocks(response);
  const isJson = response.headers.get("Content-Type")?.includes("json");
  if (response.ok && (isJson || !text)) return text ? JSON.parse(text) : (undefined as Reply);
  if (path !== "me" && [401, 403].includes(response.status)) connection.ondoubt();
  const { error, error_description: said }: Partial<ApiError> = isJson ? JSON.parse(text) : {};
  throw new Refusal(
    response.status,
    said ?? `The server, or something in front of it, gave an unexpected answer (${response.status}). Try again in a moment.`,
    error,
  );
}

/** Only the fields that a form has changed, each with what it `was`, so that it undoes nobody else's change. */
export function changes<Fields extends Record<string, JsonValue>>(before: Fields, after: Fields): Partial<Fields> & { was: Record<string, JsonValue> } {
  const changed = (fields: Fields) =>
    Object.fromEntries(Object.entries(fields).filter(([name]) => JSON.stringify(before[name]) !== JSON.stringify(after[name])));
  return { ...(changed(after) as Partial<Fields>), was: changed(before) };
}
