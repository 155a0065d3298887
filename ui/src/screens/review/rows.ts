// Lines up two texts for showing side by side.
import { diffArrays, diffWordsWithSpace } from "diff";

export interface Side {
  number: number;
  text: string;
}

export interface Row {
  left?: Side;
  right?: Side;
  changed: boolean;
}

/** A run of unchanged lines that is not shown, from the row at `fold`. */
export interface Fold {
  fold: number;
  length: number;
}

export interface Piece {
  text: string;
  differs: boolean;
}

const CONTEXT = 4;
const LONGEST_COMPARED_LINE = 500;
const NO_LINE_END = " (no line end)";

/** A last line end counts as a difference only where one text lacks it. */
function lines(text: string, other: string): string[] {
  if (text === "") return [];
  if (text.endsWith("\n")) return text.slice(0, -1).split("\n");
  return (other.endsWith("\n") || other === "" ? text + NO_LINE_END : text).split("\n");
}

export function lineUp(before: string, after: string): Row[] {
  const [left, right] = [lines(before, after), lines(after, before)];
  // Too different to line up in time, they are shown whole.
  const runs = diffArrays(left, right, { timeout: 1500 }) ?? [
    { value: left, removed: true, added: false },
    { value: right, removed: false, added: true },
  ];
  const rows: Row[] = [];
  let [leftNumber, rightNumber, unpaired] = [0, 0, 0];
  for (const { value, added, removed } of runs) {
    for (const text of value) {
      const partner = added ? rows[unpaired++] : undefined;
      if (partner) partner.right = { number: ++rightNumber, text };
      else
        rows.push({
          left: added ? undefined : { number: ++leftNumber, text },
          right: removed ? undefined : { number: ++rightNumber, text },
          changed: added || removed,
        });
    }
    if (!removed) unpaired = rows.length;
  }
  return rows;
}

export function fold(rows: Row[], opened: number[]): (Row | Fold)[] {
  const shown: (Row | Fold)[][] = [];
  for (let start = 0; start < rows.length;) {
    let end = start + 1;
    while (end < rows.length && rows[end]?.changed === rows[start]?.changed) end++;
    const [from, to] = [start === 0 ? 0 : start + CONTEXT, end === rows.length ? end : end - CONTEXT];
    const folds = !rows[start]?.changed && to - from > 1 && !opened.includes(from);
    shown.push(folds ? [...rows.slice(start, from), { fold: from, length: to - from }, ...rows.slice(to, end)] : rows.slice(start, end));
    start = end;
  }
  return shown.flat();
}

/** One side's text, with the words that the other side lacks. */
export function pieces({ left, right, changed }: Row, side: "left" | "right"): Piece[] {
  const text = (side === "left" ? left : right)?.text ?? "";
  if (!changed || !left || !right || Math.max(left.text.length, right.text.length) > LONGEST_COMPARED_LINE) return [{ text, differs: false }];
  const own = diffWordsWithSpace(left.text, right.text).filter((part) => !(side === "left" ? part.added : part.removed));
  const shared = own.filter((part) => !part.added && !part.removed).reduce((sum, part) => sum + part.value.trim().length, 0);
  // Marks on lines that have little in common only get in the way.
  if (shared < text.trim().length / 3) return [{ text, differs: false }];
  return own.map((part) => ({ text: part.value, differs: part.added || part.removed }));
}
