// What a setup has done, in words.
import { app } from "../../lib/app.svelte";
import type { SetupReport } from "../../lib/types";

/** Throws if a file does not have what was chosen. */
export function applied(report: SetupReport): SetupReport {
  if (report.problems.length > 0) throw new Error(report.problems.map(({ file, message }) => `${app.short(file)}: ${message}`).join("\n"));
  return report;
}

/** The agents that need a new session share one sentence. */
export function restartOnce(sentences: string[]): string {
  const nameIn = (sentence: string) => /^Start a new (.+) session\.$/.exec(sentence)?.[1];
  const names = sentences.flatMap((sentence) => nameIn(sentence) ?? []);
  const shared = names.length > 0 ? [`Start a new session in ${new Intl.ListFormat("en").format(names)}.`] : [];
  return [...shared, ...sentences.filter((sentence) => !nameIn(sentence))].join(" ");
}
