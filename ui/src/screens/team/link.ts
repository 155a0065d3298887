// The words for each state of the link to the team.
import type { LinkState, LinkStatus } from "../../lib/types";
import { sentence } from "../../lib/words";

export const STATE_NAMES: Record<LinkState, string> = {
  signed_out: "Signed out",
  connecting: "Connecting",
  connected: "Connected",
  offline: "Out of reach",
  keychain_locked: "Keychain locked",
  keychain_missing: "No keychain",
  key_rejected: "Key rejected",
  misconfigured: "Not connected",
};

const MEANWHILE = "Until then the team’s last rules stay active, and their owners cannot be asked.";

/** What the person has to do, if only they can fix the link. */
export function need(link: LinkStatus | undefined): string | undefined {
  switch (link?.state) {
    case "keychain_locked":
      return `Your keychain is locked. Unlock it to reach your team. ${MEANWHILE}`;
    case "key_rejected":
      return `This computer’s key no longer works. Sign in to your team again. ${MEANWHILE}`;
    case "keychain_missing":
    case "misconfigured":
      return `${sentence(link.problem ?? "your team cannot be reached")} ${MEANWHILE}`;
    default:
      return undefined;
  }
}
