// The app's commands and events. Nothing else in the UI talks to Tauri.
import { invoke as send } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";

import { whilePending } from "./pending";
import type * as T from "./types";

/** Runs one of the commands in src-tauri/src/commands. */
export function invoke<Name extends keyof T.Commands>(name: Name, ...given: Parameters<T.Commands[Name]>) {
  return whilePending(name, send<ReturnType<T.Commands[Name]>>(name, given[0]));
}

interface Events {
  confirmed: null;
  hub: null;
  journal: null;
  lost: null;
  offers: null;
  "team-offers": null;
  plan: null;
  reviews: null;
  health: T.Health;
  scan: [done: number, all: number];
  show: T.Screen;
  "sign-ins": null;
  spend: null;
  tested: T.TestResult;
}

export function on<Name extends keyof Events>(name: Name, handle: (payload: Events[Name]) => void) {
  return listen<Events[Name]>(name, (event) => handle(event.payload));
}
