// Turns values into the words that people read.
import { type Action, AGENT_NAMES, type Finding, type Outcome, type Verdict } from "./types";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

export const VERDICTS = ["stop", "ask", "nudge", "allow"] as const;

export const VERDICT_NAMES: Record<Verdict, string> = { stop: "Stop", ask: "Ask", nudge: "Nudge", allow: "Allow" };

export const PAST: Record<Verdict, string> = { stop: "stopped", ask: "asked", nudge: "nudged", allow: "allowed" };

const WISHES: Record<Action["kind"], string> = {
  shell: "run a command",
  edit: "change a file",
  patch: "change files",
  read: "read a file",
  fetch: "fetch a page",
  tool: "use a tool",
  payment: "make a payment",
};

/** What follows the agent's name in an ask's title: the stakes if they are known, and otherwise the kind of action. */
export function wish({ action, findings, state }: { action: Action; findings: Finding[]; state: string }): string {
  const evidence = findings.flatMap((finding) => finding.evidence ?? []);
  const would = evidence.find((item) => item.kind === "stakes")?.would;
  const wanted = would ?? WISHES[evidence.some(({ kind }) => kind === "payment") ? "payment" : action.kind];
  return `${state !== "open" ? "wanted to" : would ? "would" : "wants to"} ${wanted}`;
}

/** The commands of a longer line that the findings are about. */
export const commandsThatMatter = (findings: Finding[]): string[] =>
  findings.flatMap((finding) => finding.evidence ?? []).flatMap((item) => (item.kind === "command" ? [item.text] : []));

export const agentName = (id: string): string => (Object.hasOwn(AGENT_NAMES, id) && AGENT_NAMES[id]) || id;

export const baseName = (path: string): string => path.split(/[/\\]/).findLast(Boolean) ?? path;

export const count = (n: number, one: string, many = `${one}s`): string => `${n.toLocaleString()} ${n === 1 ? one : many}`;

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

export function when(time: string | number, seconds = false): string {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit", second: seconds ? "2-digit" : undefined });
}

/** A word or two, then the whole story. */
export function outcomeWords(outcome: Outcome, who = (name: string) => name): [string, string] {
  switch (outcome.outcome) {
    case "approved":
      return ["Approved", `Approved by ${who(outcome.by)}, from the ${outcome.via}`];
    case "denied":
      return ["Denied", `Denied by ${who(outcome.by)}, from the ${outcome.via}${outcome.reason ? `: “${outcome.reason}”` : ""}`];
    case "approved_late":
      return ["Retry allowed", `One retry allowed by ${who(outcome.by)}, from the ${outcome.via}`];
    case "retry":
      return ["Retry ran", `Ran as the allowed retry of check ${outcome.of}`];
    case "granted":
      return ["Granted", "Ran without asking, because it was approved in advance"];
    case "no_answer":
      return ["No answer", "Nobody answered in time, so it did not run"];
    case "cancelled":
      return ["Cancelled", "The agent stopped waiting, so it did not run"];
    case "away":
      return ["Away", "You were away, so it did not run"];
    case "handed_to_agent":
      return ["Agent asked", "Left to the agent’s own prompt"];
    case "no_hub":
      return ["Refused", "Handrail was not running, so it did not run"];
    case "failed":
      return ["Refused", `It did not run: ${outcome.cause}`];
    case "unknown":
      return ["Ended", "It ended in a way that this version does not know"];
  }
}
