<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { DraftRule, ImportDraft } from "../../lib/types";
  import { count } from "../../lib/words";
  import DraftRow from "./DraftRow.svelte";
  import { importing } from "./importing.svelte";

  let { draft = $bindable(), onimported }: { draft: ImportDraft; onimported: (hasActive: boolean) => void } = $props();

  const saving = new Task();
  const origin = ({ file, section }: DraftRule) => [file, section].filter(Boolean).join(", ");
  const origins = $derived([...new Set(draft.rules.map(origin))]);
  const chosen = $derived(draft.rules.filter((rule) => rule.is_chosen).length);

  async function save() {
    const { ids } = await invoke("policies_import", { draft });
    if (draft.project) importing.remember(draft.project);
    const added = draft.rules.filter((_, index) => ids[index]);
    const active = added.filter((rule) => rule.is_active).length;
    app.say(`Added ${count(added.length, "rule")}: ${active} active now, and ${added.length - active} on trial.`);
    onimported(active > 0);
    importing.close();
  }
</script>

<p class="quiet wrap-anywhere">
  {count(draft.rules.length, "rule")} for the map “<Text text={draft.name} />”{#if draft.project}, in <Text text={app.short(draft.project)} />{/if}.
  {#if draft.known}Already in a map: {count(draft.known, "rule")}.{/if}
</p>
{#each draft.notes as text, index (index)}<Banner tone="info" {text} />{/each}

{#each origins as name (name)}
  <section class="card list" aria-label={name}>
    <h2 class="wrap-anywhere"><Text text={name} /></h2>
    {#each draft.rules as rule, index (index)}
      {#if origin(rule) === name}<DraftRow bind:rule={() => rule, (changed) => (draft.rules[index] = changed)} />{/if}
    {/each}
  </section>
{/each}

<footer class="stack tight">
  <Banner text={saving.error} />
  <div class="row">
    <button onclick={() => (importing.draft = undefined)}>Back</button>
    <span class="grow"></span>
    {#if draft.rules.length > 1}
      {const all = $derived(chosen < draft.rules.length)}
      <button class="plain" onclick={() => (draft.rules = draft.rules.map((rule) => ({ ...rule, is_chosen: all })))}>Choose {all ? "all" : "none"}</button>
    {/if}
    <button class="primary" disabled={chosen === 0 || saving.busy} onclick={() => saving.run(save)}>Add {count(chosen, "rule")}</button>
  </div>
</footer>

<style>
  footer { position: sticky; bottom: 0; padding-block: 12px; background: var(--page); }
  /* What takes the focus must not lie under the footer. */
  section :global(:is(input, select, summary)) { scroll-margin-bottom: 80px; }
</style>
