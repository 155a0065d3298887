// Who is signed in. All of a browser's tabs share one session, so they tell each other when it changes.
import { describe } from "../../lib/loading.svelte";
import type { Me } from "../../lib/types";
import { connection, isRefusal } from "./request";
import { server } from "./server";

const otherTabs = new BroadcastChannel("session");

class Session {
  /** Null when signed out, and undefined until that is known. */
  me = $state.raw<Me | null>();
  /** It ended by itself, and not by signing out. */
  hasEnded = $state(false);
  error = $state<string>();
  #latest = 0;

  isAdmin = $derived(this.me?.member?.role === "admin");
  mayEdit = $derived(this.isAdmin || this.me?.member?.role === "editor");
  /** Whatever was fetched under another is not theirs to see. */
  scope = $derived(this.me ? `${this.me.member?.id}/${this.me.workspace.id}` : "");

  async refresh(): Promise<void> {
    const turn = ++this.#latest;
    try {
      const me = await server.me();
      if (turn === this.#latest) this.#take(me);
    } catch (error) {
      if (turn !== this.#latest) return;
      if (!isRefusal(error, 401)) return void (this.error = describe(error));
      this.hasEnded ||= Boolean(this.me);
      this.#take(null);
    }
  }

  #take(me: Me | null): void {
    this.#latest++;
    connection.csrf = me?.csrf ?? "";
    [this.me, this.error] = [me, undefined];
    if (me) this.hasEnded = false;
  }

  enter(me: Me | null): void {
    this.#take(me);
    otherTabs.postMessage(null);
  }

  async switchTo(workspace: string): Promise<void> {
    this.enter(await server.switchTo({ workspace }));
  }

  async signOut(): Promise<void> {
    await server.signOut().catch((error) => isRefusal(error, 401) || Promise.reject(error));
    sessionStorage.clear();
    this.hasEnded = false;
    this.enter(null);
  }
}

export const session = new Session();
connection.ondoubt = otherTabs.onmessage = () => void session.refresh();
