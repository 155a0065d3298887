import type { AgentSession, RecentLoss } from "../../lib/types";
import { agentName, baseName, count } from "../../lib/words";

export const titleOf = ({ agent, project }: { agent: string; project: string }): string => `${agentName(agent)} in ${baseName(project)}`;

export function countsOf({ checks, stops, asks, nudges, branch, label }: AgentSession): string {
  const counts = Object.entries({ step: checks, stop: stops, ask: asks, nudge: nudges }).filter(([, number]) => number > 0);
  return [counts.map(([thing, number]) => count(number, thing)).join(", "), ...(branch ? [`on ${branch}`] : []), label].join(" · ");
}

export const isRewind = (loss: RecentLoss): boolean => loss.agent === "rewind";
