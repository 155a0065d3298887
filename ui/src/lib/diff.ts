import { structuredPatch } from "diff";

import type { FileEdit } from "./types";

export interface DiffLine {
  kind: "added" | "removed" | "same" | "gap";
  text: string;
}

const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", " ": "same" };

export function readUnified(diff: string): DiffLine[] {
  const lines = diff.replace(/\n$/, "").split("\n");
  const hasHeader = lines[0]?.startsWith("--- ") && lines[1]?.startsWith("+++ ");
  return lines.slice(hasHeader ? 2 : 0).map((line) => {
    const kind = KINDS[line.charAt(0)];
    return kind ? { kind, text: line.slice(1) } : { kind: "gap", text: line };
  });
}

function compare(old: string, now: string): DiffLine[] {
  const ended = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);
  const patch = structuredPatch("", "", ended(old), ended(now), "", "", { context: 3, timeout: 500 });
  if (patch) return patch.hunks.flatMap((hunk, index) => readUnified([...(index > 0 ? ["⋯"] : []), ...hunk.lines].join("\n")));
  // Too different to line up in time.
  const all = (kind: DiffLine["kind"], text: string) => text.split("\n").map((line) => ({ kind, text: line }));
  return [...all("removed", old), ...all("added", now)];
}

/** `present` is the file's text now, where that is known. */
export function editLines(edit: FileEdit, present: string | null): DiffLine[] {
  if (edit.diff != null) return readUnified(edit.diff);
  if (edit.delete || edit.content != null) return compare(present ?? "", edit.content ?? "");
  return (edit.replace ?? []).flatMap(({ old, new: now }) => {
    // With the file at hand, every place that the old text stands is shown, with the lines around it.
    return old && present?.includes(old) ? compare(present, present.split(old).join(now)) : compare(old, now);
  });
}
