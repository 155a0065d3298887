// Rewinds, wherever they are started.
import { invoke } from "../../lib/api";
import { app } from "../../lib/app.svelte";
import { Loaded } from "../../lib/loading.svelte";
import type { RecentLoss, RewindScope, Rewound } from "../../lib/types";
import { count } from "../../lib/words";

export interface Wanted {
  check: string;
  scope: RewindScope;
  /** It has been carried out, and some of it failed. */
  done?: Rewound;
}

class Rewinding {
  /** What the dialog shows. */
  shown = $state.raw<Wanted>();
  /** Rises whenever work has been lost or put back. */
  changes = $state(0);
  /** The session that the Sessions screen shows. */
  session = $state<string>();

  /** At once, unless it would replace what somebody has changed since, or leave something out. */
  async restore(check: string, scope: RewindScope): Promise<void> {
    const preview = await invoke("rewind_preview", { check, scope });
    if (preview.is_plain && preview.left_out.length === 0) return this.apply({ check, scope }, preview.seal);
    this.shown = { check, scope };
  }

  async apply({ check, scope }: Wanted, seal: string): Promise<void> {
    const done = await invoke("rewind_apply", { check, scope, seal }).finally(() => this.changes++);
    this.shown = done.failed.length > 0 ? { check, scope, done } : undefined;
    const total = done.restored + done.history.length;
    app.say(total > 0 ? `Put back ${count(total, "change")}. You can undo this under Sessions.` : "There was nothing to put back.");
  }

  open(session: string): void {
    [this.session, app.place] = [session, "sessions"];
  }
}

export const rewinding = new Rewinding();

/** The recent losses, kept up to date for as long as the calling component is shown. */
export function followLosses(): Loaded<RecentLoss[]> {
  const losses = new Loaded<RecentLoss[]>();
  $effect(() => void (app.indexed, rewinding.changes, losses.load(invoke("rewind_losses"))));
  return losses;
}
