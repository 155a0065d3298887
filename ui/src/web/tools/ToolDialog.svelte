<!-- One tool: what it says of itself, whether it reads, and where it keeps each map's fields. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import CodeBox from "../../components/CodeBox.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import FieldSources from "../../components/FieldSources.svelte";
  import KindChoice from "../../components/KindChoice.svelte";
  import Text from "../../components/Text.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { FieldSource, TeamMapping, TeamTool, ToolChange } from "../../lib/types";
  import { follow, live } from "../lib/live.svelte";
  import { isRefusal } from "../lib/request";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import When from "../parts/When.svelte";
  import { argumentPaths, description, source } from "./definition";

  let { tool, onclose }: { tool: TeamTool; onclose: () => void } = $props();

  const KINDS = { guess: "Automatic", read: "Reads", write: "Writes" };
  const maps = follow(["rules"], server.maps);
  const changing = new Task();
  let editing = $state<{ map: string; fields: FieldSource[]; was: TeamMapping["fields"] }>();
  /** The mapping was refused for an argument that the tool’s definition lacks, which may be out of date. */
  let mayForce = $state(false);
  let done = $state<string>();

  const mapOf = (id: string) => maps.value?.maps.find((map) => map.id === id);
  const sources = ({ map, fields }: TeamMapping): FieldSource[] =>
    [...new Set([...(mapOf(map)?.fields ?? []), ...Object.keys(fields)])].map((field) => ({ field, ...source(fields[field]) }));

  async function change(change: Partial<ToolChange>, said: string) {
    done = undefined;
    await server.changeTool(tool.id, change).finally(() => live.refresh("tools"));
    [done, editing] = [said, undefined];
  }

  const saveFields = (force: boolean) =>
    changing.run(async () => {
      const given = editing?.fields.filter(({ from }) => from.trim()) ?? [];
      const fields = Object.fromEntries(given.map(({ field, from, is_expression }) => [field, is_expression ? { expr: from.trim() } : from.trim()]));
      try {
        await change({ map: editing?.map, fields, was: { fields: editing?.was ?? {} }, force }, "Saved as a new live version of the map.");
      } catch (error) {
        mayForce = isRefusal(error, 400) && error.word === "unknown_argument";
        throw error;
      }
    });
</script>

<Dialog title={tool.name} {onclose}>
  <p class="quiet small wrap-anywhere">A tool of <Text text={tool.app} /> · definition changed <When time={tool.changed} /></p>
  {#if description(tool.definition)}<CodeBox label="Description"><p class="said"><Text text={description(tool.definition)} /></p></CodeBox>{/if}
  <div class="card list">
    <div class="row wrap">
      <strong class="grow">Kind</strong>
      <KindChoice
        label="Kind"
        tool={tool.name}
        kind={tool.kind}
        guess={tool.guess}
        writeRules={tool.write_rules}
        disabled={!session.mayEdit}
        save={(kind) => change({ kind, was: { kind: tool.kind ?? "guess" } }, "Saved. It applies on every machine.")}
      />
    </div>
    {#each tool.kind_changes as { by, time, was, kind }, index (index)}
      <p class="quiet small wrap-anywhere"><Text text="{by} changed it from {KINDS[was]} to {KINDS[kind]}" /> <When {time} /></p>
    {/each}
  </div>
  {#each tool.mappings as mapping (mapping.map)}
    {const name = $derived(mapOf(mapping.map)?.name ?? mapping.map)}
    <section class="card padded stack" aria-label={name}>
      <div class="row">
        <h3 class="grow wrap-anywhere">Fields for “<Text text={name} />”</h3>
        {#if session.mayEdit && !editing}
          <button disabled={!maps.value} onclick={() => ([editing, mayForce] = [{ map: mapping.map, fields: sources(mapping), was: mapping.fields }, false])}>
            Map fields
          </button>
        {/if}
      </div>
      {#if mapping.is_unmapped}<Banner text="Unmapped: this map finds none of its fields in this tool, so its rules about them never apply to it." />{/if}
      {#if editing?.map === mapping.map}
        <form class="stack" onsubmit={(event) => (event.preventDefault(), saveFields(false))} oninput={() => (mayForce = false)}>
          <FieldSources bind:fields={editing.fields} paths={argumentPaths(tool.definition)} />
          <div class="row end">
            <button type="button" onclick={() => (editing = undefined)}>Cancel</button>
            {#if mayForce}<button type="button" class="danger" disabled={changing.busy} onclick={() => saveFields(true)}>Save anyway</button>{/if}
            <button class="primary" disabled={changing.busy}>Save</button>
          </div>
        </form>
      {:else}
        <dl class="mono">
          {#each sources(mapping) as { field, from } (field)}
            <dt><Text text={field} /></dt>
            <dd class={{ quiet: !from }}><Text text={from || "by its name"} /></dd>
          {/each}
        </dl>
      {/if}
    </section>
  {/each}
  <Banner text={changing.error ?? maps.error} />
  <Banner tone="good" text={done} />
  <details>
    <summary>The whole definition</summary>
    <pre class="said"><Text text={JSON.stringify(tool.definition, null, 2)} /></pre>
  </details>
</Dialog>

<style>
  .said { padding: 10px 12px; white-space: pre-wrap; overflow-wrap: anywhere; }
  dl { display: grid; grid-template-columns: fit-content(45%) minmax(0, 1fr); gap: 4px 20px; overflow-wrap: anywhere; }
</style>
