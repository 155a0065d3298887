import type { MapVersion, VersionState } from "../../lib/types";

export const VERSION_STATES: Record<VersionState, [name: string, tone?: "good" | "waits"]> = {
  draft: ["Draft", "waits"],
  live: ["Live", "good"],
  replaced: ["Replaced"],
  rejected: ["Rejected"],
  retired: ["Retired"],
};

/** Who did what to it. */
export function story({ state, author, reviewer, retired_by }: MapVersion): string {
  const review = state === "rejected" ? "rejected" : "approved";
  const made = reviewer === author && review === "approved" ? `Published by ${author}` : `Written by ${author}${reviewer ? `, ${review} by ${reviewer}` : ""}`;
  return retired_by ? `${made}, retired by ${retired_by}` : made;
}

export function saved({ state, version }: MapVersion): string {
  return state === "live"
    ? `Version ${version} is live. Connected machines enforce it now.`
    : `Saved as draft ${version}. It applies once an editor approves it.`;
}
