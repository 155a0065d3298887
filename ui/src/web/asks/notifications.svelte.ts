// The browser's notifications, for as long as a tab is open. One only leads to the ask, where all of it can be read.
import type { TeamAsk } from "../../lib/types";
import { link, route } from "../lib/route.svelte";
import { askTitle } from "./words";

// Android's browsers have the class, but only let a service worker use it.
const isOffered = "Notification" in window && isSecureContext && !navigator.userAgent.includes("Android");

class Notifications {
  isOffered = isOffered;
  isOn = $state(isOffered && Notification.permission === "granted" && localStorage.getItem("notify") === "on");
  /** By ask. One that came while the person was looking has none. */
  #known: [string, Notification | undefined][] = [];

  async turn(on: boolean): Promise<void> {
    if (on && (await Notification.requestPermission()) !== "granted") {
      throw new Error("The browser blocks notifications from this site. Allow them in its site settings, then try again.");
    }
    localStorage.setItem("notify", on ? "on" : "off");
    this.isOn = on;
  }

  show(waiting: TeamAsk[]): void {
    for (const [id, shown] of this.#known) if (!waiting.some((ask) => ask.id === id)) shown?.close();
    this.#known = waiting.map((ask) => this.#known.find(([id]) => id === ask.id) ?? [ask.id, this.#notify(ask)]);
  }

  #notify(ask: TeamAsk): Notification | undefined {
    if (!this.isOn || (document.hasFocus() && route.parts.join() === "asks")) return;
    const shown = new Notification(askTitle(ask), { body: `For ${ask.from}. ${ask.findings[0]?.text ?? ""}`, tag: ask.id, requireInteraction: true });
    shown.onclick = () => {
      window.focus();
      route.go(link("asks", ask.id));
      shown.close();
    };
    return shown;
  }
}

export const notifications = new Notifications();
