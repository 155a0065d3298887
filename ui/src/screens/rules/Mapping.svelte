<!-- Where one tool keeps one map's fields. -->
<script lang="ts">
  import { untrack } from "svelte";

  import FieldSources from "../../components/FieldSources.svelte";
  import FormDialog from "../../components/FormDialog.svelte";
  import Text from "../../components/Text.svelte";
  import { api } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import type { SeenTool, ToolMap } from "../../lib/types";

  let { tool, map, onsaved, onclose }: { tool: SeenTool; map: ToolMap; onsaved: () => Promise<void>; onclose: () => void } = $props();

  let fields = $state(untrack(() => structuredClone(map.fields)));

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
  <FieldSources bind:fields paths={tool.arguments} />
  {#if tool.arguments.length > 0}
    <p class="quiet small wrap-anywhere">Its latest call had: <code><Text text={tool.arguments.join(", ")} /></code></p>
  {/if}
</FormDialog>
