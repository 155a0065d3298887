<!-- The tools seen on each server. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import Text from "../../components/Text.svelte";
  import { api } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { SeenTool, SeenTools, ToolMap } from "../../lib/types";
  import { count } from "../../lib/words";
  import ProposedKind from "../policies/ProposedKind.svelte";
  import Mapping from "./Mapping.svelte";

  const seen = new Loaded<SeenTools>();
  const changing = new Task();
  const model = new Loaded<string | null>();
  let asked = $state.raw<SeenTool>();
  let mapping = $state.raw<{ tool: SeenTool; map: ToolMap }>();

  const reload = () => seen.load(api.tools());
  reload();
  model.load(api.modelName());
  const servers = $derived([...new Set(seen.value?.tools.map((tool) => tool.app))]);

  function setKind(tool: SeenTool, select: HTMLSelectElement) {
    const kind = (["read", "write"] as const).find((known) => known === select.value) ?? null;
    changing.run(async () => {
      try {
        await api.setRules({ setting: "tool", app: tool.app, tool: tool.tool, kind });
      } catch (error) {
        select.value = tool.kind ?? "";
        throw error;
      }
      app.say("Saved. It holds from the next action.");
      await reload();
    });
  }
</script>

<Banner text={seen.error ?? changing.error} />
{#if servers.length > 0}
  <p class="quiet">Handrail guesses whether a tool reads or writes. One that reads skips the rules about writes, so correct a wrong guess here.</p>
{:else if seen.value}
  <Empty icon="agents" title="No tools seen yet" text="Once an agent calls a tool of an MCP server, it is listed here." />
{:else if !seen.error}
  <p class="quiet" role="status">Reading the journal…</p>
{/if}
{#each servers as server (server)}
  <section class="card list" aria-label={server}>
    <h2 class="wrap-anywhere"><Text text={server} /></h2>
    {#each seen.value?.tools.filter((tool) => tool.app === server) ?? [] as tool (tool.tool)}
      <div class="tool">
        <div class="row">
          <span class="grow mono wrap-anywhere"><Text text={tool.tool} /></span>
          <span class="quiet small numbers">{count(tool.calls, "call")}</span>
          {#if tool.team_kind}<span class="tag">Set by your team</span>{/if}
          {#if model.value && !tool.team_kind}<button class="plain" aria-label="Ask the model about {tool.tool}" onclick={() => (asked = tool)}>Ask the model</button>{/if}
          <select aria-label="Kind of {tool.tool}" disabled={!!tool.team_kind} value={tool.team_kind ?? tool.kind ?? ""} onchange={(event) => setKind(tool, event.currentTarget)}>
            <option value="">Automatic: {tool.guess}s</option>
            <option value="read">Reads</option>
            <option value="write">Writes</option>
          </select>
        </div>
        {#each tool.maps as map (map.file)}
          <div class="row small">
            {#if map.is_unmapped}<span class="tag bad">Unmapped</span>{/if}
            <span class="quiet wrap-anywhere"><Text text={map.is_unmapped ? `“${map.name}” finds none of its fields in this tool.` : `Governed by “${map.name}”`} /></span>
            <button class="plain link" aria-label="Map fields of {tool.tool} for {map.name}" onclick={() => (mapping = { tool, map })}>Map fields</button>
          </div>
        {/each}
      </div>
    {/each}
  </section>
{/each}
{#if seen.value?.has_older}<p class="quiet small">From the newest {count(seen.value.looked_at, "action")}.</p>{/if}

{#if asked}<ProposedKind tool={asked} onsaved={reload} onclose={() => (asked = undefined)} />{/if}
{#if mapping}<Mapping {...mapping} hasModel={!!model.value} onsaved={reload} onclose={() => (mapping = undefined)} />{/if}

<style>
  .tool { padding-block: 7px; }
  select { flex: none; width: 160px; margin-left: 4px; }
  button.link { min-height: 24px; color: var(--accent); }
</style>
