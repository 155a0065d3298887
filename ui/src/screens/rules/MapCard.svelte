<!-- One of the person's maps, a project's, or the team's. The team's are edited on its own pages. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { BookMap, BookRule, Source } from "../../lib/types";
  import Export from "../policies/Export.svelte";
  import RuleRow from "./RuleRow.svelte";
  import { work } from "./work.svelte";

  let { map, source, onchange }: { map: BookMap; source: Source; onchange: () => Promise<void> } = $props();

  const opening = new Task();
  let doomed = $state.raw<{ rule?: BookRule }>();
  let isExporting = $state(false);

  const file = $derived(map.file);
  const project = $derived(source === "project" ? map.place : null);
  const servers = $derived(map.apps.length > 0 && `Only for ${map.apps.join(", ")}`);
  const about = $derived([project && `Only in ${app.short(project)}`, servers, map.description].filter(Boolean).join(" · "));

  const edit = (file: string, rule?: BookRule) => opening.run(() => work.edit(file, rule?.id));

  async function remove(file: string, rule?: BookRule) {
    if (rule) await invoke("rules_save", { draft: await invoke("rules_draft", { file, edit: { edit: "remove_rule", id: rule.id } }) });
    else await invoke("rules_delete", { file });
    app.say(`Deleted. A copy is in ${app.short(`${app.about?.handrail_home}/backups/maps`)}`);
    await onchange();
  }
</script>

<section class="card list" aria-label="{map.name}{project ? `, in ${app.short(project)}` : ''}">
  <header class="row">
    <div class="grow wrap-anywhere">
      <h2><Text text={map.name} /></h2>
      {#if about}<p class="quiet small"><Prose text={about} /></p>{/if}
    </div>
    {#if file}
      <span class="row controls">
        {#if !map.fault}<button class="plain" onclick={() => opening.run(() => work.addRule(file))}>Add rule</button>{/if}
        <button class="plain" onclick={() => edit(file)}>Edit as text</button>
        {#if !map.fault}{@render exporter()}{/if}
        <button class="plain" onclick={() => (doomed = {})}>Delete map</button>
      </span>
    {:else}
      <span class="tag">{project ? "Project" : "Team"} map, read-only</span>
      {@render exporter()}
    {/if}
  </header>
  {#if opening.error}<div><Banner text={opening.error} /></div>{/if}
  {#if map.fault && file}
    <div><Banner text={map.fault}><button onclick={() => edit(file)}>Fix it</button></Banner></div>
  {/if}
  {#each map.rules as rule (rule.id)}
    {#if file}
      <RuleRow {map} {source} {rule}>
        <button class="plain" aria-label="Edit: {rule.text}" onclick={() => edit(file, rule)}>Edit</button>
        {#if !map.fault}<button class="plain" aria-label="Delete: {rule.text}" onclick={() => (doomed = { rule })}>Delete</button>{/if}
      </RuleRow>
    {:else}
      <RuleRow {map} {source} {rule} />
    {/if}
  {:else}
    {#if !map.fault}<p class="quiet">It has no rules yet.</p>{/if}
  {/each}
</section>

{#snippet exporter()}
  <button class="plain" aria-label="Export: {map.name}" onclick={() => (isExporting = true)}>Export</button>
{/snippet}

{#if isExporting}
  <Export name={map.name} map={{ id: map.id, source, project }} onclose={() => (isExporting = false)} />
{/if}
{#if doomed && file}
  {const { rule } = $derived(doomed)}
  <Confirm
    title={rule ? "Delete this rule?" : "Delete this map?"}
    text="“{rule?.text ?? map.name}” will no longer apply. Handrail keeps a copy of the map in its backups."
    yes="Delete"
    onyes={() => remove(file, rule)}
    onclose={() => (doomed = undefined)}
  />
{/if}

<style>
  .controls { flex: none; gap: 0; }
</style>
