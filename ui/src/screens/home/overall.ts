import { app } from "../../lib/app.svelte";
import { when } from "../../lib/words";
import { need } from "../team/link";

/** How Handrail stands as a whole: the name of a colour, and a few words. */
export function overall(): [tone: string, words: string] {
  const standing = app.inbox.value?.standing;
  if (standing?.pause?.until) return ["quiet", `Paused until ${when(standing.pause.until)}`];
  if (app.trouble.length > 0 || need(app.inbox.value?.link)) return ["stop", "Needs attention"];
  if (app.monitored) return ["quiet", app.modes.monitor ? "Only monitoring" : "Partly monitoring"];
  if (!app.isGuarding) return ["edge", "No agent is set up"];
  return ["accent", standing?.away ? "Guarding, you are away" : "Guarding"];
}
