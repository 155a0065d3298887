// Text that is being edited is kept in the tab, so that a reload, a look at another page or an ended session loses none.
import type { Draft } from "../../components/rule/editor.svelte";
import { session } from "../lib/session.svelte";

export interface Work extends Draft {
  /** The version that was live when the editing began. 0 stands for none. */
  base: number;
}

/** A new map has no id. */
export function unsaved(id = "") {
  const key = `unsaved-2/${session.scope}/${id}`;
  return {
    read: (): Work | undefined => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined,
    keep(work: Work) {
      try {
        sessionStorage.setItem(key, JSON.stringify(work));
      } catch {
        // Too long for the browser to keep. An older text must not come back in its place.
        sessionStorage.removeItem(key);
      }
    },
    forget: () => sessionStorage.removeItem(key),
  };
}
