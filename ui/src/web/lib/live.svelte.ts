// Keeps what the pages show up to date. An event only says what to fetch again.
import { Loaded } from "../../lib/loading.svelte";
import type { Topic } from "../../lib/types";
import { session } from "./session.svelte";
import { pause, readEvents } from "./stream";

/** However busy the team is, a topic is fetched at most this often. */
const GAP_MS: Record<Topic, number> = { asks: 250, rules: 250, people: 250, offers: 1000, tools: 1000, activity: 2000 };
const LONGEST_RETRY_MS = 10_000;
const isTopic = (name: unknown): name is Topic => typeof name === "string" && Object.hasOwn(GAP_MS, name);
const otherTabs = new BroadcastChannel("events");

class Live {
  turns = $state<Record<Topic, number>>({ asks: 0, rules: 0, people: 0, offers: 0, tools: 0, activity: 0 });
  isLost = $state(false);
  #resting: Partial<Record<Topic, "quiet" | "due">> = {};

  refresh(topic: Topic): void {
    this.turns[topic]++;
    if (topic === "people") session.refresh();
  }

  hear(topic: Topic): void {
    if (this.#resting[topic]) return void (this.#resting[topic] = "due");
    this.#resting[topic] = "quiet";
    this.refresh(topic);
    setTimeout(() => {
      const isDue = this.#resting[topic] === "due";
      this.#resting[topic] = undefined;
      if (isDue) this.hear(topic);
    }, GAP_MS[topic]);
  }

  /** A browser has six connections to a server, so of the tabs in the background one listens for all. */
  listen(isHidden: boolean): () => void {
    const stopping = new AbortController();
    const run = () => this.#stayConnected(stopping.signal, isHidden);
    if (isHidden && navigator.locks) navigator.locks.request("events", { signal: stopping.signal }, run).catch(() => {});
    else run();
    return () => stopping.abort();
  }

  async #stayConnected(stop: AbortSignal, tellsOthers: boolean): Promise<void> {
    for (let failures = 0; !stop.aborted; failures++) {
      await readEvents(stop, (name) => {
        [failures, this.isLost] = [0, false];
        if (!isTopic(name)) return;
        this.hear(name);
        if (tellsOthers) otherTabs.postMessage(name);
      });
      if (stop.aborted) return;
      if (failures > 0) this.isLost = true;
      await session.refresh();
      await pause(Math.min(500 * 2 ** failures, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2), stop);
    }
  }
}

export const live = new Live();
otherTabs.onmessage = ({ data }) => document.hidden && isTopic(data) && live.hear(data);

/** For a component: fetches now, and again when a topic changes or anything that `fetch` reads does. */
export function follow<T>(topics: Topic[], fetch: () => Promise<T>): Loaded<T> {
  const loaded = new Loaded<T>();
  $effect(() => {
    for (const topic of topics) void live.turns[topic];
    loaded.load(fetch());
  });
  return loaded;
}
