// The rule or map that is being edited. It outlives the screen and the window, until it is saved or discarded.
import type { Action, MapText, RuleForm } from "../../lib/types";

export interface FormWork {
  kind: "form";
  file: string;
  /** Of the rule that is being changed. */
  id?: string;
  was: RuleForm;
  form: RuleForm;
  /** The action that the rule was made from. */
  example?: Action;
}

export interface TextWork {
  kind: "text";
  opened: MapText;
  text: string;
  /** The id of the rule to show first. */
  rule?: string;
}

const KEY = "rules-work-1";

class Work {
  open = $state<FormWork | TextWork>();

  constructor() {
    try {
      this.open = JSON.parse(localStorage.getItem(KEY) ?? "null") ?? undefined;
    } catch {
      localStorage.removeItem(KEY);
    }
  }

  get isUnsaved(): boolean {
    if (this.open?.kind === "form") return JSON.stringify(this.open.form) !== JSON.stringify(this.open.was);
    return this.open?.text !== this.open?.opened.text;
  }

  startForm(file: string, was: RuleForm, more: Pick<FormWork, "id" | "example"> = {}): void {
    this.open = { kind: "form", file, was, form: structuredClone(was), ...more };
  }

  remember(): void {
    localStorage.removeItem(KEY);
    try {
      if (this.isUnsaved) localStorage.setItem(KEY, JSON.stringify(this.open));
    } catch {
      // A map that is too large to store still stays for as long as the window does.
    }
  }
}

export const work = new Work();
