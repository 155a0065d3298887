<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import CodeBox from "../../components/CodeBox.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Text from "../../components/Text.svelte";
  import { app } from "../../lib/app.svelte";
  import type { WatchedFolder } from "../../lib/types";
  import { watch } from "./watch";
  import WatchForm from "./WatchForm.svelte";

  let { folders }: { folders: WatchedFolder[] } = $props();

  let leaving = $state<string>();
</script>

<section class="stack tight">
  <h2>Watched folders</h2>
  <p class="quiet">Agents cannot write to these directly. They propose edits through a review server, and only your Accept writes a file.</p>
  <div class="card list">
    {#each folders as { root, server, blocked } (root)}
      <div class="stack tight">
        <div class="row">
          <strong class="grow wrap-anywhere"><Text text={app.short(root)} /></strong>
          <button onclick={() => (leaving = root)}>Stop watching</button>
        </div>
        {#each blocked as [path, why] (path)}
          <Banner text="{path} is blocked: {why}. Look at the file, then have the agent call refresh_file." />
        {/each}
        <details>
          <summary class="small">Give another agent the tools</summary>
          <p class="quiet small">
            Add this command to the agent as an MCP server named handrail-review. With <code>--check "COMMAND"</code> it also tries each edit on a copy.
          </p>
          <CodeBox label="Server command"><pre><Text text={server} /></pre></CodeBox>
        </details>
      </div>
    {/each}
    <WatchForm />
  </div>
</section>

{#if leaving}
  {const root = $derived(leaving)}
  <Confirm
    title="Stop watching this folder?"
    text="Agents can then write to {app.short(root)} directly. Handrail takes its review server out of their own settings. If you added it anywhere else, remove it there, or the folder is watched again when it starts."
    yes="Stop watching"
    onyes={() => watch(root, false)}
    onclose={() => (leaving = undefined)}
  />
{/if}

<style>
  details p { margin: 4px 0 6px; }
  pre { padding: 8px 12px; white-space: pre-wrap; overflow-wrap: anywhere; }
</style>
