// The rule or map that is being edited. It outlives the screen and the window, until it is saved or discarded.
import { type Draft, newRule } from "../../components/rule/editor.svelte";
import { isSame } from "../../components/rule/parts";
import { invoke } from "../../lib/api";
import type { Action, MapText, RuleForm } from "../../lib/types";

export interface OpenWork extends Draft {
  opened: MapText;
  /** The form as it was first shown. */
  was?: RuleForm;
  /** The action that the rule was made from. */
  example?: Action;
}

const KEY = "rules-work-2";

class Work {
  open = $state<OpenWork>();

  constructor() {
    try {
      this.open = JSON.parse(localStorage.getItem(KEY) ?? "null") ?? undefined;
    } catch {
      localStorage.removeItem(KEY);
    }
  }

  get isUnsaved(): boolean {
    return this.open?.text !== this.open?.opened.text || !isSame(this.open?.form, this.open?.was);
  }

  /** A map that is not there yet is started. */
  async addRule(file: string, seed?: { form: RuleForm; example: Action }): Promise<void> {
    this.#start(await invoke("rules_open_or_start", { file }), { ...newRule(), ...(seed && { ...seed, understood: undefined }) });
  }

  /** With no rule, or one that the parts cannot say, the map opens as text. So does a map with an error, which shows there. */
  async edit(file: string, id?: string): Promise<void> {
    const opened = await invoke("rules_open", { file });
    const preview = await invoke("rules_preview", { work: { text: opened.text, id: id ?? null, form: null, others: [], tools: [] } }).catch(() => undefined);
    const form = preview?.rule?.form ?? undefined;
    this.#start(opened, { id, form, showsText: !form });
  }

  remember(): void {
    localStorage.removeItem(KEY);
    try {
      if (this.isUnsaved) localStorage.setItem(KEY, JSON.stringify(this.open));
    } catch {
      // A map that is too large to store still stays for as long as the window does.
    }
  }

  #start(opened: MapText, draft: Omit<Draft, "text">): void {
    this.open = { ...structuredClone(draft), opened, text: opened.text, was: draft.form };
  }
}

export const work = new Work();
