// The text editor. In a shadow root it takes its styles from adopted sheets, which the content security policy allows.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import type { TextFault } from "./types";

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "var(--quiet)" },
  { tag: tags.string, color: "var(--code-text)" },
  { tag: [tags.atom, tags.number, tags.bool], color: "var(--code-word)" },
]);

const underline = (colour: string) => ({
  backgroundImage: "none",
  textDecorationLine: "underline",
  textDecorationStyle: "wavy",
  textDecorationColor: `var(${colour})`,
  backgroundColor: `var(${colour}-wash)`,
});

const THEME = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--editor-size, 12.5px)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 12px" },
  ".cm-gutters": { border: "none", backgroundColor: "var(--inset)", color: "var(--quiet)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 8px 0 12px" },
  ".cm-activeLineGutter": { backgroundColor: "var(--hover)", color: "var(--text)" },
  ".cm-lintRange-error": underline("--stop"),
  ".cm-lintRange-warning": underline("--ask"),
  ".cm-lintPoint:after": { borderBottomColor: "var(--stop)" },
  ".cm-tooltip": { maxWidth: "480px", border: "1px solid var(--line)", backgroundColor: "var(--card)" },
});

export class Editor {
  #view: EditorView;

  constructor(host: HTMLElement, doc: string, onchange: (text: string) => void) {
    const root = host.attachShadow({ mode: "open" });
    const extensions = [
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      // Tab is left alone, so that it still leads out of the editor.
      keymap.of([...defaultKeymap, ...historyKeymap]),
      StreamLanguage.define(toml),
      syntaxHighlighting(COLOURS),
      THEME,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The map’s text", "tabindex": "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onchange(update.state.doc.toString())),
    ];
    this.#view = new EditorView({ root, parent: root, doc, extensions });
  }

  #place(line: number, column: number) {
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    return { from: from + column - 1 < to ? from + column - 1 : from, to };
  }

  mark(faults: TextFault[]): void {
    const marks = faults.map(({ line, column, message, is_warning }) =>
      ({ ...this.#place(line, column), message, severity: is_warning ? "warning" : "error" }) as const
    );
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  goTo(line: number, column = 1): void {
    const anchor = this.#place(line, column).from;
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 140 }) });
  }

  destroy(): void {
    this.#view.destroy();
  }
}
