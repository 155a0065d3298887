// What the rule editor does, in the window and on the team's pages. A `Desk` is all that differs between them.
import { describe, Loaded } from "../../lib/loading.svelte";
import { whilePending } from "../../lib/pending";
import type * as T from "../../lib/types";
import { blankForm, hasParts, isSame, matching } from "./parts";

/** `text` is always a whole map. */
export interface Desk {
  understand(sentence: T.Sentence): Promise<T.SentenceRead>;
  preview(work: T.RuleWork): Promise<T.RulePreview>;
  tools(): Promise<T.ToolChoices>;
  lint(text: string): Promise<T.TextFault[]>;
  replay(text: string): Promise<T.Replay>;
}

/** All that has to be kept for the editing to go on later. */
export interface Draft {
  /** The whole map, without what has been changed in `form` since. */
  text: string;
  /** Of the rule in `text` that is being edited. With none, the form is a new rule. */
  id?: string;
  form?: T.RuleForm;
  /** More new rules that the sentence states. Whatever they leave out is as in `form`. */
  others?: Partial<T.RuleForm>[];
  /** What the sentence last gave. A part follows the sentence for as long as it is still the same as here. */
  understood?: T.RuleForm;
  showsText: boolean;
}

export const newRule = () => ({ id: undefined, form: blankForm(), others: undefined, understood: blankForm(), showsText: false });

const TYPING_PAUSE_MS = 200;

/** Runs only the last of the jobs that it is given in quick succession. */
class AfterTyping {
  done: Promise<unknown> = Promise.resolve();
  #turn = 0;

  run(job: (isCurrent: () => boolean) => Promise<unknown>): void {
    const turn = ++this.#turn;
    const isCurrent = () => turn === this.#turn;
    const pause = new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    this.done = whilePending("typing", pause.then(() => isCurrent() && job(isCurrent)));
  }
}

/** Make one while a component starts. */
export class Editor {
  readonly desk: Desk;
  readonly tools = new Loaded<T.ToolChoices>();
  readonly preview = new Loaded<T.RulePreview>();
  /** What the sentence gave, if it has been typed in. */
  read = $state.raw<T.SentenceRead>();
  /** Why the sentence could not be read, or the other tab lacks the rule. */
  problem = $state<string>();
  #draft: () => Draft;
  #reading = new AfterTyping();

  constructor(desk: Desk, draft: () => Draft) {
    [this.desk, this.#draft] = [desk, draft];
    this.tools.load(desk.tools());
    const previewing = new AfterTyping();
    $effect(() => {
      const work = { ...this.#work(), tools: this.tools.value?.tools ?? [] };
      previewing.run(() => this.preview.load(desk.preview(work)));
    });
  }

  get draft(): Draft {
    return this.#draft();
  }

  /** The sentence says something else than the parts, which the person has set by hand. */
  get hasOtherReading(): boolean {
    const [{ form }, read] = [this.draft, this.read?.forms[0]];
    return Boolean(form && read && !isSame(matching(form), matching(read)));
  }

  typeSentence(form: T.RuleForm, sentence: string): void {
    form.text = sentence;
    this.#reading.run(async (isCurrent) => {
      const read = await this.desk.understand({ sentence, tools: this.tools.value?.tools ?? [] }).catch(describe);
      if (!isCurrent() || form !== this.draft.form) return;
      [this.read, this.problem] = typeof read === "string" ? [undefined, read] : [read, undefined];
      this.#follow(form, this.read?.forms[0] ?? blankForm());
    });
  }

  /** Replaces the parts with what the sentence says. */
  useReading(): void {
    const [{ draft }, read] = [this, this.read?.forms[0]];
    if (!draft.form || !read) return;
    Object.assign(draft.form, structuredClone(matching(read)), { response: read.response });
    [draft.understood, draft.others] = [read, this.#others()];
  }

  /** The map as it would be saved. */
  async text(): Promise<string> {
    await this.#reading.done;
    const work = this.#work();
    return work.form ? (await this.desk.preview(work)).text : work.text;
  }

  /** Writes the form into the draft's text. */
  async settle(): Promise<void> {
    await this.#reading.done;
    const work = this.#work();
    if (!work.form) return;
    const { text, rule } = await this.desk.preview(work);
    Object.assign(this.draft, { text, id: rule?.id, others: undefined });
  }

  async showText(): Promise<void> {
    const { draft } = this;
    const isBlank = draft.id === undefined && draft.form && !draft.form.text && !hasParts(draft.form);
    this.problem = undefined;
    if (!isBlank) await this.settle().catch((error) => (this.problem = `Your parts are not in this text yet. ${describe(error)}`));
    draft.showsText = true;
  }

  /** The text stays on show if it has an error, or a rule that the parts cannot say. */
  async showParts(): Promise<void> {
    const { draft } = this;
    this.problem = undefined;
    if (draft.id === undefined) return void Object.assign(draft, draft.form ? { showsText: false } : newRule());
    try {
      const { rule } = await this.desk.preview({ text: draft.text, id: draft.id, form: null, others: [], tools: [] });
      if (!rule) throw new Error(`The text no longer has a rule with the id \`${draft.id}\`.`);
      if (!rule.form) throw new Error("This rule uses settings that the parts do not have, so it is edited as text.");
      Object.assign(draft, { form: rule.form, showsText: false });
    } catch (error) {
      [this.problem, draft.showsText] = [describe(error), true];
    }
  }

  #work(): T.RuleWork {
    const { text, id = null, form, others = [], showsText } = $state.snapshot(this.draft);
    if (!form || showsText) return { text, id, form: null, others: [], tools: [] };
    return { text, id, form, others: others.map((own) => ({ ...form, ...own })), tools: [] };
  }

  #others(): Partial<T.RuleForm>[] {
    const [first, ...others] = this.read?.forms ?? [];
    return others.map((other) => ({ ...matching(other), ...(other.response !== first?.response && { response: other.response }) }));
  }

  #follow(form: T.RuleForm, read: T.RuleForm): void {
    const before = this.draft.understood;
    if (!before) return;
    const follows = isSame(matching(form), matching(before));
    if (follows) Object.assign(form, structuredClone(matching(read)));
    this.draft.others = follows ? this.#others() : undefined;
    if (form.response === before.response) form.response = read.response;
    if (form.fix === before.fix) form.fix = read.fix;
    this.draft.understood = follows ? read : { ...read, ...matching(before) };
  }
}
