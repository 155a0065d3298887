// The screens that have a place in the sidebar only once they are in use.
import { invoke } from "./api";
import { app } from "./app.svelte";

export type Feature = "plan" | "review" | "spend" | "scan";

const KEY = "features-used-1";

class Features {
  /** Those whose use leaves no trace outside the window. */
  #used = $state((localStorage.getItem(KEY) ?? "").split(" "));
  #hasPaid = $state(false);

  isInUse(feature: Feature): boolean {
    switch (feature) {
      case "plan":
        return Boolean(app.planned.value) || Object.values(app.modes.servers).some(({ settings, flags }) => settings.dry_run || flags.dry_run);
      case "review":
        return Boolean(app.reviews.value?.folders.length || app.reviews.value?.waiting.length);
      case "spend":
        return this.#hasPaid || this.#used.includes(feature);
      case "scan":
        return this.#used.includes(feature);
    }
  }

  markUsed(feature: "spend" | "scan"): void {
    this.#used = [...new Set([...this.#used, feature])];
    localStorage.setItem(KEY, this.#used.join(" "));
  }

  /** A ledger that cannot be read stops payments, so that is shown too. */
  async lookForPayments(): Promise<void> {
    this.#hasPaid = await invoke("spend_history", { limit: 1 }).then((entries) => entries.length > 0, () => true);
  }
}

export const features = new Features();
