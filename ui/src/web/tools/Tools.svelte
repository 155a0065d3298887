<script lang="ts">
  import Empty from "../../components/Empty.svelte";
  import Icon from "../../components/Icon.svelte";
  import Text from "../../components/Text.svelte";
  import { count } from "../../lib/words";
  import { follow } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import { dotted } from "../lib/words";
  import WebPage from "../parts/WebPage.svelte";
  import { description } from "./definition";
  import ToolDialog from "./ToolDialog.svelte";

  const loaded = follow(["tools", "rules"], server.tools);
  let search = $state("");
  let selected = $state<string>();

  const found = $derived(loaded.value?.tools.filter(({ app, name }) => `${app} ${name}`.toLowerCase().includes(search.trim().toLowerCase())) ?? []);
  const apps = $derived([...new Set(found.map((tool) => tool.app))]);
  const tool = $derived(loaded.value?.tools.find(({ id }) => id === selected));
</script>

<WebPage title="Tools" {loaded}>
  {#if loaded.value?.tools.length === 0}
    <Empty icon="tools" title="No tools seen yet" text="When an agent on a connected machine lists the tools of a guarded MCP server, they show up here." />
  {:else if loaded.value}
    <p class="quiet">A tool that reads skips the rules about writes. What is set here overrides each member’s own settings.</p>
    <input type="search" aria-label="Search tools" placeholder="Search tools" bind:value={search} />
    {#each apps as app (app)}
      <section class="card list" aria-label={app}>
        <h2 class="wrap-anywhere"><Text text={app} /></h2>
        {#each found.filter((tool) => tool.app === app) as { id, name, definition, kind, guess, mappings } (id)}
          {const mapped = $derived(mappings.flatMap(({ fields }) => Object.keys(fields)).length)}
          <div>
            <button class="line" onclick={() => (selected = id)}>
              <span class="grow stack">
                <span class="mono wrap-anywhere"><Text text={name} /></span>
                <span class="quiet small one-line"><Text
                    text={dotted(mapped && `${count(mapped, "field")} mapped`, description(definition).slice(0, 300))}
                  /></span>
              </span>
              {#if mappings.some(({ is_unmapped }) => is_unmapped)}<span class="tag bad">Unmapped</span>{/if}
              <span class={["tag", { good: kind }]}>{(kind ?? guess) === "read" ? "Reads" : "Writes"}{kind ? "" : ", guessed"}</span>
              <Icon name="next" />
            </button>
          </div>
        {/each}
      </section>
    {:else}
      <Empty icon="search" title="Nothing matches" text="A search looks at the names of tools and of their servers." />
    {/each}
  {/if}
</WebPage>

{#if tool}<ToolDialog {tool} onclose={() => (selected = undefined)} />{/if}

<style>
  section { overflow: hidden; }
  span.stack { gap: 0; }
  button > :global(svg) { color: var(--quiet); }
</style>
