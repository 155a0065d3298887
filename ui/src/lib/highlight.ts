import { StreamLanguage } from "@codemirror/language";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { classHighlighter, highlightCode } from "@lezer/highlight";

export interface Piece {
  text: string;
  style: string;
}

const LONGEST_HIGHLIGHTED = 20_000;
const { parser } = StreamLanguage.define(shell);

export function highlight(command: string): Piece[] {
  if (command.length > LONGEST_HIGHLIGHTED) return [{ text: command, style: "" }];
  const pieces: Piece[] = [];
  const add = (text: string, style = "") => pieces.push({ text, style });
  highlightCode(command, parser.parse(command), classHighlighter, add, () => add("\n"));
  return pieces;
}
