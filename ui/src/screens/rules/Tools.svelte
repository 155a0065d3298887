<!-- The tools seen on each server. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import KindChoice from "../../components/KindChoice.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded } from "../../lib/loading.svelte";
  import type { KindChoice as Choice, SeenTool, SeenTools, ToolMap } from "../../lib/types";
  import { count } from "../../lib/words";
  import ProposedKind from "../policies/ProposedKind.svelte";
  import Mapping from "./Mapping.svelte";

  const seen = new Loaded<SeenTools>();
  const model = new Loaded<string | null>();
  let asked = $state.raw<SeenTool>();
  let mapping = $state.raw<{ tool: SeenTool; map: ToolMap }>();

  const reload = () => seen.load(invoke("rules_tools"));
  reload();
  model.load(invoke("policies_model"));
  const servers = $derived([...new Set(seen.value?.tools.map((tool) => tool.app))]);

  async function setKind(tool: SeenTool, kind: Choice) {
    await invoke("rules_change", { setting: { setting: "tool", app: tool.app, tool: tool.tool, kind: kind === "guess" ? null : kind } }).finally(reload);
    app.say("Saved. It is active now.");
  }
</script>

<Banner text={seen.error} />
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
          {#if model.value && !tool.team_kind}<button class="plain" aria-label="Ask the model about {tool.tool}" onclick={() => (asked = tool)}>
              Ask the model
            </button>{/if}
          <KindChoice
            label="Kind of {tool.tool}"
            tool={tool.tool}
            kind={tool.team_kind ?? tool.kind}
            guess={tool.guess}
            writeRules={tool.write_rules}
            disabled={!!tool.team_kind}
            save={(kind) => setKind(tool, kind)}
          />
        </div>
        {#each tool.maps as map (map.file)}
          <div class="row small">
            {#if map.is_unmapped}<span class="tag bad">Unmapped</span>{/if}
            <span class="quiet wrap-anywhere"><Text
                text={map.is_unmapped ? `“${map.name}” finds none of its fields in this tool.` : `Governed by “${map.name}”`}
              /></span>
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
  button.link { min-height: 24px; color: var(--accent); }
</style>
