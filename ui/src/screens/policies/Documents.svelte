<!-- The documents to import: found in a project, picked or pasted. -->
<script lang="ts">
  import { onMount } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { JudgeApi, PolicyDocument } from "../../lib/types";
  import { agentName } from "../../lib/words";
  import { importing, readPicked, whatAgentGets } from "./importing.svelte";

  let { projects }: { projects: string[] } = $props();

  const model = new Loaded<string | null>();
  const agents = new Loaded<JudgeApi[]>();
  const adding = new Task();
  let offered = $state<PolicyDocument[]>([...importing.chosen]);
  /** The keys of the person's own instructions, which are for every project. */
  let personal = $state<string[]>([]);
  let folder = $state("");
  let picker: HTMLInputElement;
  // A judge has been agreed to already. An agent has to be picked each time.
  let helper = $derived<JudgeApi | "judge" | "">(model.value ? "judge" : "");
  const agent = $derived(helper && helper !== "judge" ? helper : undefined);
  const otherAgents = $derived(agents.value?.filter((api) => agentName(api) !== model.value) ?? []);

  const key = ({ project, name }: PolicyDocument) => `${project}/${name}`;
  const isChosen = (document: PolicyDocument) => importing.chosen.some((it) => key(it) === key(document));
  const projectOf = (document: PolicyDocument) => (personal.includes(key(document)) ? null : document.project);
  const places = $derived([...new Set([...projects, ...offered.flatMap((document) => projectOf(document) ?? [])])]);
  const sources = $derived(new Set(importing.chosen.map(projectOf)));
  // A project's own instructions stay with it, unless the person says otherwise.
  let place = $derived((sources.size === 1 && [...sources][0]) || "");

  function offer(documents: PolicyDocument[]) {
    offered = [...offered.filter((it) => !documents.some((document) => key(document) === key(it))), ...documents];
  }
  function choose(document: PolicyDocument, on: boolean) {
    importing.chosen = [...importing.chosen.filter((it) => key(it) !== key(document)), ...(on ? [document] : [])];
  }
  function add(documents: PolicyDocument[]) {
    offer(documents);
    documents.forEach((document) => choose(document, true));
  }

  const pick = () => adding.run(() => Promise.all([...(picker.files ?? [])].map(readPicked)).then(add).finally(() => (picker.value = "")));
  function look(event: SubmitEvent) {
    event.preventDefault();
    adding.run(async () => {
      const found = await invoke("policies_find", { folder });
      if (found.length === 0) throw new Error("That folder has no AGENTS.md, CLAUDE.md or Cursor rules.");
      add(found);
    });
  }

  onMount(async () => {
    model.load(invoke("policies_model"));
    agents.load(invoke("judge_agents"));
    const found = await invoke("instructions_find").catch(() => []);
    personal = found.flatMap(({ project, documents }) => (project ? [] : documents.map(key)));
    offer(found.flatMap(({ documents }) => documents));
    // A project that has gone has nothing to offer.
    for (const project of projects) offer(await invoke("policies_find", { folder: project }).catch(() => []));
  });
</script>

<p class="quiet">
  A written policy, an AGENTS.md, a CLAUDE.md or Cursor rules become a draft. You review it. The sentences that Handrail understands are active at once. The
  others go on trial: they record matches and block nothing.
</p>

<section class="card list" aria-label="Documents">
  {#each offered as document (key(document))}
    <label class="row">
      <input type="checkbox" checked={isChosen(document)} onchange={(event) => choose(document, event.currentTarget.checked)} />
      <span class="grow wrap-anywhere"><Text text={document.name} /></span>
      <span class="quiet small wrap-anywhere"><Text text={document.project ? app.short(document.project) : "Picked"} /></span>
    </label>
  {/each}
  <form class="row" onsubmit={look}>
    <input type="text" class="grow" aria-label="Project folder" placeholder="A project’s folder, such as ~/work/shop" spellcheck="false" bind:value={folder} />
    <button disabled={!folder.trim() || adding.busy}>Look there</button>
    <button type="button" onclick={() => picker.click()}>Pick files…</button>
    <input type="file" class="for-readers" tabindex="-1" aria-label="Files" multiple bind:this={picker} onchange={pick} />
  </form>
</section>
<Banner text={adding.error} />

<label class="field"><span>Or paste a policy</span><textarea rows="6" bind:value={importing.pasted}></textarea></label>
<label class="field">
  <span>Where the rules apply</span>
  <select bind:value={place}>
    <option value="">In every project</option>
    {#each places as project (project)}<option value={project}>Only in {app.short(project)}</option>{/each}
  </select>
  {#if place}<span class="quiet small">The map is kept in the project’s .handrail/maps.</span>{/if}
</label>
{#if model.value || otherAgents.length > 0}
  <label class="field">
    <span>Sentences that Handrail does not understand</span>
    <select bind:value={helper}>
      <option value="">Keep them as they are</option>
      {#if model.value}<option value="judge">Ask your judge, {model.value}, to propose rules</option>{/if}
      {#each otherAgents as api (api)}<option value={api}>Ask {agentName(api)} to propose rules</option>{/each}
    </select>
    <span class="quiet small">
      {#if agent}{whatAgentGets(agent)}{:else if helper}The documents’ sentences are sent to it.{:else}Nothing leaves this computer.{/if}
      {#if helper}Each proposal is tested, and starts on trial.{/if}
    </span>
  </label>
{/if}

<Banner text={importing.error} />
<div class="row">
  {#if importing.isReading}
    <span class="quiet" role="status">Reading… With a model, a long document takes minutes.</span>
    <button onclick={() => importing.stopReading()}>Stop waiting</button>
  {:else}
    <button class="primary" disabled={importing.chosen.length === 0 && !importing.pasted.trim()} onclick={() => importing.read(place || null, !!helper, agent)}>
      Make a draft
    </button>
  {/if}
</div>

<style>
  form { position: relative; }
</style>
