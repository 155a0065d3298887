import { invoke } from "../../lib/api";
import { app } from "../../lib/app.svelte";
import { applied, restartOnce } from "../agents/report";

/** Turns staged review on or off for a folder, with the agents' tools for it. */
export async function watch(folder: string, on: boolean): Promise<void> {
  const report = applied(await invoke("review_watch", { folder, on }).finally(() => app.loadReviews()));
  if (!on) app.say("The folder is no longer watched.");
  else if (report.changes.length > 0) app.say(`Review is on. ${restartOnce(report.restart)}`);
  else app.say("Review is on. No agent’s settings were changed, so check that yours has the tools.");
}
