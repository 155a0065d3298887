<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import Page from "../../components/Page.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import Result from "./Result.svelte";
  import { scanning } from "./scanning.svelte";
  import Servers from "./Servers.svelte";

  const { task } = scanning;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    scanning.start();
  }
</script>

<Page title="Scan">
  <form class="card padded stack" onsubmit={submit}>
    <div class="row">
      <input class="grow mono" type="text" aria-label="Folder or file" placeholder="~/code/project" spellcheck="false" bind:value={scanning.path} />
      {#if task.busy}
        <button type="button" onclick={() => invoke("scan_stop")}>Stop</button>
      {:else}
        <button class="primary" disabled={!scanning.path.trim()}>Start scan</button>
      {/if}
    </div>
    <label class="row">
      <input type="checkbox" bind:checked={scanning.includeIgnored} />
      <span>Include ignored files. <span class="quiet">A package can hide harmful files by listing them in its own ignore file.</span></span>
    </label>
    {#if task.busy}
      {const [done, all] = $derived(scanning.progress ?? [0, 0])}
      <div class="row small quiet" role="status">
        <progress class="grow" aria-label="Files scanned" value={done} max={all || 1}></progress>
        <span class="numbers">{all ? `${done.toLocaleString()} of ${all.toLocaleString()} files` : "Listing files…"}</span>
      </div>
    {/if}
  </form>

  <Banner text={task.error} />
  {#if scanning.report}
    <Result report={scanning.report} onignored={() => scanning.start(scanning.path, true)} />
  {:else if !task.busy && !task.error}
    <Empty
      icon="scan"
      title="Look before you install"
      text="Finds secrets, hidden code, planted instructions and more in a repository, skill or MCP server. Nothing in it is run."
    />
  {/if}
  <Servers busy={task.busy} onscan={(path) => scanning.start(app.short(path), true)} />
</Page>

<style>
  progress { accent-color: var(--accent); }
</style>
