// What the window and the team's pages each bring to an offer.
import type { Offer, OfferView, OverrideVerdict } from "../../lib/types";

export interface Desk {
  view(offer: Offer): Promise<OfferView>;
  accept(offer: Offer, change: string): Promise<Offer>;
  decline(offer: Offer, reason: string): Promise<Offer>;
  /** A way to open the rule for editing, where there is one. */
  editing(view: OfferView): (() => unknown) | undefined;
}

export const ruleOf = ({ subject }: Offer): string | undefined => (subject.kind === "report" ? subject.rule : undefined);

export function outcome({ state, decided }: Offer): string {
  if (state === "declined") return "Declined. It will not be offered again.";
  if (decided?.is_draft) return `Saved as draft ${decided.version}, for an editor to approve.`;
  return decided?.version ? `Accepted. Version ${decided.version} is live.` : "Accepted. It is active now.";
}

export const REPORTED: Record<OverrideVerdict, string> = { wrong_stop: "wrong", wrong_nudge: "wrong", missed: "missed", right: "right" };
