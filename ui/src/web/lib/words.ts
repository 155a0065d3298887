import type { Role } from "../../lib/types";

export const ROLES: Record<Role, [name: string, may: string]> = {
  member: ["Member", "Proposes drafts, and answers asks about the rules that they own."],
  editor: ["Editor", "Also approves drafts, and sets tool kinds and mappings."],
  admin: ["Admin", "Also manages members, keys and the workspace, and answers any ask."],
};

const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [["year", 31_536_000], ["month", 2_592_000], ["day", 86_400], ["hour", 3600], ["minute", 60]];

/** Such as "3 hours ago" or "in 7 days". */
export function relative(time: number): string {
  const seconds = (time - Date.now()) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  return unit ? new Intl.RelativeTimeFormat("en").format(Math.round(seconds / unit[1]), unit[0]) : "just now";
}

export const listed = (names: string[], type: Intl.ListFormatType = "conjunction"): string => new Intl.ListFormat("en", { type }).format(names);

/** Joins the parts that there are. */
export const dotted = (...parts: (string | number | false | null | undefined)[]): string => parts.filter(Boolean).join(" · ");

export const loginCommand = `handrail login --url ${location.origin}`;

/** What was typed one a line. */
export const linesOf = (typed: string): string[] => typed.split("\n").map((line) => line.trim()).filter(Boolean);
