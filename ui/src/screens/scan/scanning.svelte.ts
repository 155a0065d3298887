// The scan outlives the screen, so that a look at the inbox does not lose it.
import { invoke, on } from "../../lib/api";
import { features } from "../../lib/features.svelte";
import { Task } from "../../lib/loading.svelte";
import type { ScanReport } from "../../lib/types";

class Scanning {
  path = $state("");
  includeIgnored = $state(false);
  report = $state.raw<ScanReport>();
  /** Files done, and files in all. */
  progress = $state.raw<[number, number]>();
  task = new Task();

  start(path = this.path, includeIgnored = this.includeIgnored): Promise<void> {
    return this.task.run(async () => {
      [this.path, this.includeIgnored, this.report, this.progress] = [path, includeIgnored, undefined, undefined];
      const stopListening = await on("scan", (progress) => (this.progress = progress));
      this.report = await invoke("scan_path", { path, includeIgnored }).finally(stopListening);
      features.markUsed("scan");
    });
  }
}

export const scanning = new Scanning();
