// The rules that the person has already written for their agents, as setup offers them.
import { invoke } from "../../lib/api";
import { app } from "../../lib/app.svelte";
import { describe } from "../../lib/loading.svelte";
import type { DraftRule, ImportDraft, Instructions } from "../../lib/types";

export interface Offered extends Instructions {
  draft: ImportDraft;
  isChosen: boolean;
}

export class OwnRules {
  /** Undefined until the search has ended. */
  offered = $state<Offered[]>();
  problems = $state<string[]>([]);
  /** The rules that were saved. */
  added = $state.raw<DraftRule[]>([]);

  async look(): Promise<void> {
    this.problems = [];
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

  /** One that cannot be saved does not keep the others back. */
  async save(): Promise<void> {
    [this.problems, this.added] = [[], []];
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
