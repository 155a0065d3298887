// A client's hooks and servers in one shape, since the window treats them alike.
import { app } from "../../lib/app.svelte";
import type { ClientSurvey, HookSurvey, ServerSurvey, SetupChoices } from "../../lib/types";
import { sentence } from "../../lib/words";

export type Standing = "guarded" | "off" | "drifted" | "outdated" | "at_risk" | "switched_off" | "impossible";

export interface Entry {
  id: string;
  kind: "hooks" | "servers" | "tools" | "prompt_hooks";
  title: string;
  detail: string;
  standing: Standing;
  /** What is wrong, or why it cannot be guarded. */
  why?: string;
  /** What to know before guarding it. */
  note?: string;
  tracked: boolean;
  /** An administrator put it there, so it has no switch. */
  managed?: boolean;
  /** Ticked when setup opens. */
  isAdvised: boolean;
}

const STANDINGS: Record<(HookSurvey | ServerSurvey)["state"], Standing> = {
  on: "guarded",
  guarded: "guarded",
  absent: "off",
  unguarded: "off",
  drifted: "drifted",
  outdated: "outdated",
  at_risk: "at_risk",
  switched_off: "switched_off",
  cannot_add: "impossible",
  cannot_guard: "impossible",
};

export const needsRepair = ({ standing }: Entry) => standing === "drifted" || standing === "outdated";

const NEW_SIGN_IN = "If this server needs a sign-in, you will have to sign in again, here in Handrail.";

export function entries(client: ClientSurvey): Entry[] {
  const shared = (item: HookSurvey | ServerSurvey, refusal = "Cannot be guarded: ") => ({
    id: item.id,
    standing: STANDINGS[item.state],
    why: "why" in item ? sentence(`${STANDINGS[item.state] === "impossible" ? refusal : ""}${item.why}`) : undefined,
    tracked: item.tracked,
  });
  const where = (project: string | null) => (project ? ` in ${app.short(project)}` : "");
  return [
    ...client.hooks.map((hook) => ({
      ...shared(hook),
      kind: "hooks" as const,
      managed: hook.managed,
      isAdvised: !hook.tracked && !hook.project && !hook.managed,
      title: `Commands and files${where(hook.project)}`,
      detail: `A hook in ${app.short(hook.file)}`,
    })),
    ...client.servers.map((server) => ({
      ...shared(server),
      kind: "servers" as const,
      isAdvised: !server.tracked && !server.disabled && !server.may_need_sign_in,
      note: server.may_need_sign_in && server.state === "unguarded" ? NEW_SIGN_IN : undefined,
      title: `${server.name}${where(server.project)}`,
      detail: [
        server.disabled ? "MCP server, disabled" : "MCP server",
        server.maps.length > 0 && `covered by ${server.maps.join(", ")}`,
        server.command,
      ].filter(Boolean).join(" · "),
    })),
    ...(client.tools ? [client.tools] : []).map((tools) => ({
      ...shared(tools, "Cannot be added: "),
      kind: "tools" as const,
      isAdvised: true,
      title: "Rules up front",
      detail: `Lets the agent read your rules before it acts, through MCP tools in ${app.short(tools.file)}`,
    })),
    ...(client.prompt_hook ? [client.prompt_hook] : []).map((hook) => ({
      ...shared(hook, "Cannot be added: "),
      kind: "prompt_hooks" as const,
      isAdvised: hook.state === "drifted" && !hook.tracked,
      title: "Your corrections",
      detail: "A hook that sees your prompts. It keeps nothing until you switch on learning in Settings",
    })),
  ];
}

export function choose(chosen: Entry[]): Partial<SetupChoices> {
  const ids = (kind: Entry["kind"]) => [...new Set(chosen.filter((entry) => entry.kind === kind).map(({ id }) => id))];
  return { hooks: ids("hooks"), servers: ids("servers"), tools: ids("tools"), prompt_hooks: ids("prompt_hooks") };
}

/** What its files say, as a tag's class and words. */
export function statusOf(client: ClientSurvey): [tone: string, status: string] {
  const all = entries(client);
  if (all.some((entry) => entry.standing === "drifted")) return ["bad", "Drifted"];
  if (all.some((entry) => entry.standing === "switched_off" && entry.kind !== "prompt_hooks")) return ["bad", "Switched off"];
  if (all.some((entry) => entry.standing === "at_risk")) return ["waits", "At risk"];
  if (all.some(needsRepair)) return ["waits", "Out of date"];
  return all.some((entry) => entry.standing === "guarded" && (entry.kind === "hooks" || entry.kind === "servers")) ? ["good", "Guarded"] : ["", "Off"];
}
