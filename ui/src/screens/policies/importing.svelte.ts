// The import that is under way. It outlives the screen, so that a look at the inbox does not lose a review.
import { invoke } from "../../lib/api";
import { describe } from "../../lib/loading.svelte";
import type { ImportDraft, JudgeApi, PolicyDocument } from "../../lib/types";
import { agentName } from "../../lib/words";

const KEY = "import-projects-1";
const MOST_BYTES = 1 << 20;

class Importing {
  isOpen = $state(false);
  chosen = $state<PolicyDocument[]>([]);
  pasted = $state("");
  draft = $state<ImportDraft>();
  isReading = $state(false);
  error = $state<string>();
  /** Those that were imported into. The journal may not know them yet. */
  projects = $state(localStorage.getItem(KEY)?.split("\n") ?? []);
  #turn = 0;

  async read(project: string | null, ask: boolean, agent?: JudgeApi): Promise<void> {
    const turn = ++this.#turn;
    const pasted = this.pasted.trim() ? [{ name: "Pasted text", text: this.pasted, project: null }] : [];
    [this.isReading, this.error] = [true, undefined];
    const result = await invoke("policies_draft", { documents: [...this.chosen, ...pasted], project, ask, agent }).catch(describe);
    if (turn !== this.#turn) return;
    this.isReading = false;
    if (typeof result === "string") this.error = result;
    else this.draft = result;
  }

  /** An answer that comes after this is not shown. */
  stopReading(): void {
    this.#turn++;
    this.isReading = false;
  }

  remember(project: string): void {
    this.projects = [...new Set([...this.projects, project])];
    localStorage.setItem(KEY, this.projects.join("\n"));
  }

  close(): void {
    this.stopReading();
    [this.isOpen, this.chosen, this.pasted, this.draft, this.error] = [false, [], "", undefined, undefined];
  }
}

export const importing = new Importing();

/** What the person agrees to by letting their own agent propose rules. */
export const whatAgentGets = (agent: JudgeApi) => `${agentName(agent)} is sent the documents’ sentences, under your account and with no tools.`;

/** As UTF-8, or as the UTF-16 that PowerShell writes. */
export async function readPicked(file: File): Promise<PolicyDocument> {
  if (file.size > MOST_BYTES) throw new Error(`“${file.name}” is over 1 MiB. Split it, or cut it down to its rules.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()] ?? "utf-8";
  try {
    return { name: file.name, text: new TextDecoder(encoding, { fatal: true }).decode(bytes), project: null };
  } catch {
    throw new Error(`“${file.name}” is not Markdown or plain text in UTF-8. Save it as that.`);
  }
}
