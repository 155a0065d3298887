// The rules that the person has already written for their agents, as setup offers them.
import { invoke } from "../../lib/api";
import { app } from "../../lib/app.svelte";
import { describe } from "../../lib/loading.svelte";
import type { DraftRule, ImportDraft, Instructions, JudgeApi } from "../../lib/types";

export interface Offered extends Instructions {
  draft: ImportDraft;
  isChosen: boolean;
  wasAsked?: boolean;
}

/** How many of its sentences an agent might still make precise. */
export const unclear = ({ draft, wasAsked }: Offered) => (wasAsked ? 0 : draft.rules.filter((rule) => rule.is_chosen && rule.judge).length);

export class OwnRules {
  /** Undefined until the search has ended. */
  offered = $state<Offered[]>();
  problems = $state<string[]>([]);
  /** The rules that were saved. */
  added = $state.raw<DraftRule[]>([]);
  #isSaved = false;

  async look(): Promise<void> {
    [this.problems, this.#isSaved] = [[], false];
    const found = await invoke("instructions_find").catch((error) => (this.problems.push(describe(error)), []));
    const offered = await Promise.all(found.map((instructions) => this.#read(instructions)));
    this.offered = offered.flat();
  }

  async lookIn(folder: string): Promise<void> {
    const documents = await invoke("policies_find", { folder });
    if (!documents[0]) throw new Error("That folder has no CLAUDE.md, AGENTS.md or Cursor rules.");
    const [offered] = await this.#read({ project: documents[0].project, documents });
    if (!offered) throw new Error("Handrail found no new rule there.");
    this.offered = [...(this.offered ?? []).filter(({ project }) => project !== offered.project), { ...offered, isChosen: true }];
  }

  /** Has the person's agent propose rules for what was not understood. What they have chosen so far stays. */
  async ask(agent: JudgeApi): Promise<void> {
    for (const offered of this.offered?.filter((it) => it.isChosen && unclear(it) > 0) ?? []) {
      const { rules, notes } = await invoke("policies_draft", { documents: offered.documents, project: null, ask: true, agent });
      if (this.#isSaved) return;
      const chosen = (rule: DraftRule) => offered.draft.rules.find(({ key, file }) => key === rule.key && file === rule.file) ?? rule;
      offered.draft.rules = rules.map((rule) => ({ ...rule, is_chosen: chosen(rule).is_chosen, response: chosen(rule).response }));
      const failure = notes.find((note) => !offered.draft.notes.includes(note));
      if (failure) throw new Error(failure);
      offered.wasAsked = true;
    }
  }

  /** One that cannot be saved does not keep the others back. */
  async save(): Promise<void> {
    [this.problems, this.added, this.#isSaved] = [[], [], true];
    for (const { draft, project } of this.offered?.filter(({ isChosen }) => isChosen) ?? []) {
      try {
        const { ids } = await invoke("policies_import", { draft });
        this.added = [...this.added, ...draft.rules.filter((_, index) => ids[index])];
      } catch (error) {
        this.#report(project, error);
      }
    }
  }

  /** The rules go into the person's own maps, so nothing is written into a project. Each still applies only to its own. */
  async #read({ project, documents }: Instructions): Promise<Offered[]> {
    try {
      const draft = await invoke("policies_draft", { documents, project: null, ask: false });
      if (!project) draft.name = "Your instructions";
      return draft.rules.length > 0 ? [{ project, documents, draft, isChosen: true }] : [];
    } catch (error) {
      this.#report(project, error);
      return [];
    }
  }

  #report(project: string | null, error: unknown): void {
    this.problems.push(`Your instructions${project ? ` in ${app.short(project)}` : ""} were left out. ${describe(error)}`);
  }
}
