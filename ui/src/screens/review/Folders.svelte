<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import CodeBox from "../../components/CodeBox.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { WatchedFolder } from "../../lib/types";

  let { folders }: { folders: WatchedFolder[] } = $props();

  const adding = new Task();
  let typed = $state("");
  let leaving = $state<string>();

  const watch = (folder: string, on: boolean) => invoke("review_watch", { folder, on }).then(() => app.loadReviews());

  function add(event: SubmitEvent) {
    event.preventDefault();
    return adding.run(() => watch(typed, true).then(() => (typed = "")));
  }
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
          <summary class="small">Give an agent the tools</summary>
          <p class="quiet small">
            Add this command to the agent as an MCP server named handrail-review. With <code>--check "COMMAND"</code> it also tries each edit on a copy.
          </p>
          <CodeBox label="Server command"><pre><Text text={server} /></pre></CodeBox>
        </details>
      </div>
    {/each}
    <form class="row" onsubmit={add}>
      <input class="grow" type="text" aria-label="Folder to watch" placeholder="~/code/shop/src" bind:value={typed} />
      <button disabled={adding.busy || !typed.trim()}>Watch</button>
    </form>
  </div>
  <Banner text={adding.error} />
</section>

{#if leaving}
  {const root = $derived(leaving)}
  <Confirm
    title="Stop watching this folder?"
    text="Agents can then write to {app.short(root)} directly. Remove its review server from them too, or it is watched again when that starts."
    yes="Stop watching"
    onyes={() => watch(root, false)}
    onclose={() => (leaving = undefined)}
  />
{/if}

<style>
  details p { margin: 4px 0 6px; }
  pre { padding: 8px 12px; white-space: pre-wrap; overflow-wrap: anywhere; }
</style>
