import type { TeamAsk, TeamAskState } from "../../lib/types";
import { agentName, wish } from "../../lib/words";

export const askTitle = (ask: TeamAsk): string => `${agentName(ask.agent)} ${wish(ask)}`;

export const isSettled = (ask: TeamAsk): boolean => ask.state !== "open" && ask.state !== "missed";

export const STATES: Record<TeamAskState, [name: string, tone?: "good" | "bad"]> = {
  open: ["Waiting"],
  missed: ["Missed"],
  approved: ["Approved", "good"],
  approved_late: ["Retry allowed", "good"],
  denied: ["Denied", "bad"],
};
