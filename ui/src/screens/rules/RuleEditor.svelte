<!-- Builds a rule with no CEL. -->
<script lang="ts">
  import { onMount } from "svelte";

  import Icon from "../../components/Icon.svelte";
  import Mark from "../../components/Mark.svelte";
  import { invoke } from "../../lib/api";
  import type { Rulebook } from "../../lib/types";
  import Conditions from "./Conditions.svelte";
  import Editing from "./Editing.svelte";
  import { DEFAULT_FILE } from "./forms";
  import Judging from "./Judging.svelte";
  import Lines from "./Lines.svelte";
  import type { FormWork } from "./work.svelte";

  let { open = $bindable(), book, onclose }: { open: FormWork; book: Rulebook; onclose: () => Promise<void> } = $props();

  const RESPONSES = [["stop", "It does not run."], ["ask", "It waits for your answer."], ["nudge", "It runs, and the agent is told."]] as const;
  const KINDS = [
    ["shell", "Commands"],
    ["edit", "File edits"],
    ["read", "File reads"],
    ["fetch", "Web pages"],
    ["tool", "Tool calls"],
    ["payment", "Payments"],
  ] as const;

  let first: HTMLElement;
  onMount(() => first.focus({ preventScroll: true }));

  const map = $derived(book.own.find(({ place }) => place === open.file));
  const meanings = $derived(new Map(book.effects));
  const isNarrow = $derived.by(() => {
    const { effects, programs, tools, paths, hosts, comparisons } = open.form;
    const isWild = (pattern: string) => /^\s*[*/]*\*[*/]*\s*$/.test(pattern);
    return comparisons.length > 0 || [effects, programs, tools, paths, hosts].some((list) => list.join("").trim() && !list.some(isWild));
  });

  function draft() {
    const { file, id, was } = open;
    const form = { ...open.form, everything: open.form.everything && !isNarrow };
    return invoke("rules_draft", { file, edit: id === undefined ? { edit: "add_rule", form } : { edit: "change_rule", id, was, form } });
  }

  function addEffect(select: HTMLSelectElement) {
    if (select.value) open.form.effects.push(select.value);
    select.value = "";
  }
</script>

<Editing title={open.id === undefined ? "New rule" : "Edit rule"} {draft} example={open.example} {onclose}>
  <section class="card padded stack">
    <div class="row top">
      <label class="field grow">
        <span>What the rule says</span>
        <input type="text" placeholder="One sentence, for you and for the agent" bind:this={first} bind:value={open.form.text} />
      </label>
      <label class="field map">
        <span>Map</span>
        <select disabled={open.id !== undefined} bind:value={open.file}>
          {#if !book.own.some(({ place }) => place === DEFAULT_FILE)}<option value={DEFAULT_FILE}>My rules</option>{/if}
          {#each book.own as { place, name, fault } (place)}<option value={place} disabled={Boolean(fault)}>{name}</option>{/each}
        </select>
      </label>
    </div>
    <fieldset>
      <legend>When an action breaks it</legend>
      <div class="responses">
        {#each RESPONSES as [response, meaning] (response)}
          <label class="card row">
            <input type="radio" name="response" value={response} bind:group={open.form.response} />
            <span><Mark named verdict={response} size={15} /> <span class="quiet small meaning">{meaning}</span></span>
          </label>
        {/each}
      </div>
    </fieldset>
    <label class="row"><input type="checkbox" bind:checked={open.form.learning} />Put it on trial: record matches and block nothing</label>
  </section>

  <section class="stack tight">
    <h2>{open.form.judge ? "What is judged" : "What breaks it"}</h2>
    <p class="quiet">An action {open.form.judge ? "is judged" : "breaks the rule"} when it matches all that you fill in. Leave the rest empty.</p>
    <div class="card padded stack">
      <fieldset>
        <legend>
          Kinds of action <span class="quiet plain"
          >({map?.apps.length ? `with none ticked, only calls to ${map.apps.join(", ")}` : "with none ticked, all"})</span>
        </legend>
        <div class="row wrap kinds">
          {#each KINDS as [kind, name] (kind)}<label class="row"><input type="checkbox" value={kind} bind:group={open.form.on} />{name}</label>{/each}
        </div>
      </fieldset>
      <div class="pair">
        <div class="stack tight">
          <label class="field">
            <span>Effects</span>
            <select onchange={(event) => addEffect(event.currentTarget)}>
              <option value="">Add something that it does…</option>
              {#each book.effects.filter(([name]) => !open.form.effects.includes(name)) as [name, meaning] (name)}<option value={name}>{meaning}</option>{/each}
            </select>
          </label>
          {#each open.form.effects as name, index (index)}
            {const meaning = $derived(meanings.get(name) ?? name)}
            <div class="row effect">
              <span class="grow">{index > 0 ? "Or: " : ""}{meaning}</span>
              <button class="plain" aria-label="Remove: {meaning}" onclick={() => open.form.effects.splice(index, 1)}><Icon name="close" size={14} /></button>
            </div>
          {/each}
        </div>
        <label class="field">
          <span>Applies to</span>
          <select bind:value={open.form.access}>
            <option value="write">Actions that change something</option>
            <option value="read">Actions that read</option>
            <option value="any">Both reading and changing</option>
          </select>
          {#if open.form.access === "write" && open.form.hosts.length > 0 && !open.form.on.includes("fetch")}
            <span class="quiet small">Fetching a page only reads. Choose both to match that too.</span>
          {/if}
        </label>
        <Lines label="Files and folders" hint="One a line, such as *.css, src/api or ~/notes" bind:list={open.form.paths} />
        <Lines label="Programs" hint="Such as git or terraform" bind:list={open.form.programs} />
        <Lines label="Tools" hint="Such as create_refund or delete_*" bind:list={open.form.tools} />
        <Lines label="Hosts" hint="Such as *.example.com. In any list, ! starts an exception" bind:list={open.form.hosts} />
      </div>
      <Conditions bind:form={open.form} fields={map?.fields ?? []} />
      {#if !isNarrow}
        <label class="row"><input type="checkbox" bind:checked={open.form.everything} />Match every action{
            open.form.on.length > 0 ? " of the kinds that are ticked" : ""
          }, on purpose</label>
      {/if}
    </div>
  </section>

  <Judging bind:form={open.form} hasJudge={book.has_judge} />

  <section class="stack tight">
    <h2>Why, and what to do instead <span class="quiet plain">(optional)</span></h2>
    <div class="card padded pair">
      <label class="field"><span>What to do instead</span><input type="text" placeholder="The agent reads this" bind:value={open.form.fix} /></label>
      <label class="field"><span>Owner</span><input type="text" placeholder="Who owns the rule" bind:value={open.form.owner} /></label>
      <label class="field"><span>Quote</span><input type="text" placeholder="The words behind the rule" bind:value={open.form.quote_words} /></label>
      <label class="field"><span>Said by</span><input type="text" bind:value={open.form.quote_by} /></label>
    </div>
  </section>
</Editing>

<style>
  .map { width: 200px; margin-left: 8px; }
  .responses { display: grid; grid-template-columns: repeat(3, 1fr); gap: 8px; }
  .responses label { gap: 10px; padding: 8px 12px; box-shadow: none; }
  .responses label:has(:checked) { border-color: var(--accent); }
  .meaning { display: block; }
  span.plain { font-size: 12.5px; font-weight: 400; }
  .kinds { gap: 6px 18px; }
  .pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 12px 16px; }
  .effect { padding-left: 10px; border-radius: 7px; background: var(--accent-wash); }
</style>
