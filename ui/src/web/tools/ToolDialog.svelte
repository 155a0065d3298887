<!-- One tool: what it says of itself, whether it reads, and where it keeps each map's fields. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import CodeBox from "../../components/CodeBox.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import FieldSources from "../../components/FieldSources.svelte";
  import Setting from "../../components/Setting.svelte";
  import Text from "../../components/Text.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { FieldSource, TeamMapping, TeamTool, ToolChange } from "../../lib/types";
  import { follow, live } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import When from "../parts/When.svelte";
  import { argumentPaths, description, source } from "./definition";

  let { tool, onclose }: { tool: TeamTool; onclose: () => void } = $props();

  const maps = follow(["rules"], server.maps);
  const changing = new Task();
  let editing = $state<{ map: string; fields: FieldSource[] }>();
  let done = $state<string>();

  const mapOf = (id: string) => maps.value?.maps.find((map) => map.id === id);
  const sources = ({ map, fields }: TeamMapping): FieldSource[] =>
    [...new Set([...(mapOf(map)?.fields ?? []), ...Object.keys(fields)])].map((field) => ({ field, ...source(fields[field]) }));

  const change = (change: Partial<ToolChange>, said: string) =>
    changing.run(async () => {
      done = undefined;
      await server.changeTool(tool.id, change);
      [done, editing] = [said, undefined];
      live.refresh("tools");
    });

  async function setKind(select: HTMLSelectElement) {
    await change({ kind: (["read", "write"] as const).find((kind) => kind === select.value) ?? "guess" }, "Saved. It holds on every machine.");
    if (changing.error) select.value = tool.kind ?? "guess";
  }

  function saveFields(event: SubmitEvent) {
    event.preventDefault();
    const given = editing?.fields.filter(({ from }) => from.trim()) ?? [];
    const fields = Object.fromEntries(given.map(({ field, from, is_expression }) => [field, is_expression ? { expr: from.trim() } : from.trim()]));
    change({ map: editing?.map, fields }, "Saved as a new live version of the map.");
  }
</script>

<Dialog title={tool.name} {onclose}>
  <p class="quiet small wrap-anywhere">A tool of <Text text={tool.app} /> · definition changed <When time={tool.changed} /></p>
  {#if description(tool.definition)}<CodeBox label="Description"><p class="said"><Text text={description(tool.definition)} /></p></CodeBox>{/if}
  <div class="card list">
    <Setting title="Kind" text="Handrail’s guess is that it {tool.guess}s.">
      <select disabled={!session.mayEdit} value={tool.kind ?? "guess"} onchange={(event) => setKind(event.currentTarget)}>
        <option value="guess">Automatic</option>
        <option value="read">Reads</option>
        <option value="write">Writes</option>
      </select>
    </Setting>
  </div>
  {#each tool.mappings as mapping (mapping.map)}
    {const name = $derived(mapOf(mapping.map)?.name ?? mapping.map)}
    <section class="card padded stack" aria-label={name}>
      <div class="row">
        <h3 class="grow wrap-anywhere">Fields for “<Text text={name} />”</h3>
        {#if session.mayEdit && !editing}
          <button disabled={!maps.value} onclick={() => (editing = { map: mapping.map, fields: sources(mapping) })}>Map fields</button>
        {/if}
      </div>
      {#if editing?.map === mapping.map}
        <form class="stack" onsubmit={saveFields}>
          <FieldSources bind:fields={editing.fields} paths={argumentPaths(tool.definition)} />
          <div class="row end">
            <button type="button" onclick={() => (editing = undefined)}>Cancel</button>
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
  select { flex: none; }
  dl { display: grid; grid-template-columns: fit-content(45%) minmax(0, 1fr); gap: 4px 20px; overflow-wrap: anywhere; }
</style>
