<!-- One of the person's maps, or, with no `onchange`, a project's or the team's. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { BookMap, BookRule } from "../../lib/types";
  import Export from "../policies/Export.svelte";
  import { blankForm } from "./forms";
  import RuleRow from "./RuleRow.svelte";
  import { work } from "./work.svelte";

  let { map, onchange }: { map: BookMap; onchange?: () => Promise<void> } = $props();

  const opening = new Task();
  let doomed = $state.raw<{ rule?: BookRule }>();
  let isExporting = $state(false);

  const servers = $derived(map.apps.length > 0 && `Only for ${map.apps.join(", ")}`);
  const about = $derived([!onchange && map.place && `From ${app.short(map.place)}`, servers, map.description].filter(Boolean).join(" · "));

  const openText = (rule?: string) =>
    opening.run(async () => {
      const opened = await invoke("rules_open", { file: map.place });
      work.open = { kind: "text", opened, text: opened.text, rule };
    });
  const edit = ({ id, form }: BookRule) => (form && !map.fault ? work.startForm(map.place, form, { id }) : openText(id));

  async function remove(rule?: BookRule) {
    if (rule) await invoke("rules_save", { draft: await invoke("rules_draft", { file: map.place, edit: { edit: "remove_rule", id: rule.id } }) });
    else await invoke("rules_delete", { file: map.place });
    app.say(`Deleted. A copy is in ${app.short(`${app.about?.handrail_home}/backups/maps`)}`);
    await onchange?.();
  }
</script>

<section class="card list" aria-label={map.name}>
  <header class="row">
    <div class="grow wrap-anywhere">
      <h2><Text text={map.name} /></h2>
      {#if about}<p class="quiet small"><Text text={about} /></p>{/if}
    </div>
    {#if onchange}
      <span class="row controls">
        {#if !map.fault}<button class="plain" onclick={() => work.startForm(map.place, blankForm())}>Add rule</button>{/if}
        <button class="plain" onclick={() => openText()}>Edit as text</button>
        {#if !map.fault}{@render exporter()}{/if}
        <button class="plain" onclick={() => (doomed = {})}>Delete map</button>
      </span>
    {:else}
      <span class="tag">{map.place ? "Project" : "Team"} map, read-only</span>
      {@render exporter()}
    {/if}
  </header>
  {#if opening.error}<div><Banner text={opening.error} /></div>{/if}
  {#if map.fault}
    <div><Banner text={map.fault}><button onclick={() => openText()}>Fix it</button></Banner></div>
  {/if}
  {#each map.rules as rule (rule.id)}
    {#if onchange}
      <RuleRow {map} source="user" {rule}>
        <button class="plain" aria-label="Edit: {rule.text}" onclick={() => edit(rule)}>Edit</button>
        {#if !map.fault}<button class="plain" aria-label="Delete: {rule.text}" onclick={() => (doomed = { rule })}>Delete</button>{/if}
      </RuleRow>
    {:else}
      <RuleRow {map} source={map.place ? "project" : "team"} {rule} />
    {/if}
  {:else}
    {#if !map.fault}<p class="quiet">It has no rules yet.</p>{/if}
  {/each}
</section>

{#snippet exporter()}
  <button class="plain" aria-label="Export: {map.name}" onclick={() => (isExporting = true)}>Export</button>
{/snippet}

{#if isExporting}
  {const project = $derived((!onchange && map.place) || null)}
  <Export name={map.name} map={{ id: map.id, source: onchange ? "user" : project ? "project" : "team", project }} onclose={() => (isExporting = false)} />
{/if}
{#if doomed}
  {const { rule } = $derived(doomed)}
  <Confirm
    title={rule ? "Delete this rule?" : "Delete this map?"}
    text="“{rule?.text ?? map.name}” will no longer apply. Handrail keeps a copy of the map in its backups."
    yes="Delete"
    onyes={() => remove(rule)}
    onclose={() => (doomed = undefined)}
  />
{/if}

<style>
  .controls { flex: none; gap: 0; }
</style>
