<!-- Where one tool keeps one map's fields. -->
<script lang="ts">
  import { untrack } from "svelte";

  import Text from "../../components/Text.svelte";
  import { api } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import type { SeenTool, ToolMap } from "../../lib/types";
  import FormDialog from "./FormDialog.svelte";

  let { tool, map, onsaved, onclose }: { tool: SeenTool; map: ToolMap; onsaved: () => Promise<void>; onclose: () => void } = $props();

  const id = $props.id();
  const fields = $state(untrack(() => structuredClone(map.fields)));

  async function save() {
    await api.saveMap(await api.draftMap(map.file, { edit: "map_fields", app: tool.app, tool: tool.tool, fields }));
    app.say("Saved. It holds from the next action.");
    await onsaved();
  }
</script>

<FormDialog title="Map fields" onsave={save} {onclose}>
  <p class="wrap-anywhere">
    Say where <code><Text text={tool.tool} /></code> keeps each field that “<Text text={map.name} />” needs. One that you leave empty is looked for under
    its own name and its aliases.
  </p>
  <div class="fields">
    {#each fields as source (source.field)}
      <code class="wrap-anywhere">{source.field}</code>
      <select aria-label="Source of {source.field}" bind:value={source.is_expression}>
        <option value={false}>Argument</option>
        <option value={true}>Formula</option>
      </select>
      <input
        type="text"
        class="mono"
        aria-label="Where {source.field} is"
        list={source.is_expression ? undefined : id}
        placeholder={source.is_expression ? "Such as args.quantity * args.price" : "By its name"}
        spellcheck="false"
        bind:value={source.from}
      />
    {/each}
  </div>
  <datalist {id}>{#each tool.arguments as path (path)}<option value={path}></option>{/each}</datalist>
  {#if tool.arguments.length > 0}
    <p class="quiet small wrap-anywhere">Its latest call had: <code><Text text={tool.arguments.join(", ")} /></code></p>
  {/if}
</FormDialog>

<style>
  .fields { display: grid; grid-template-columns: fit-content(30%) auto minmax(0, 1fr); align-items: center; gap: 8px; }
</style>
