<!-- One version: a draft to review, or an old one to look into and restore. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Text from "../../components/Text.svelte";
  import { Task } from "../../lib/loading.svelte";
  import { toast } from "../../lib/toast.svelte";
  import type { MapHistory, MapVersion } from "../../lib/types";
  import { follow } from "../lib/live.svelte";
  import { link, route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import WebPage from "../parts/WebPage.svelte";
  import When from "../parts/When.svelte";
  import Changes from "./Changes.svelte";
  import SaveDialog from "./SaveDialog.svelte";
  import TryRules from "./TryRules.svelte";
  import Warnings from "./Warnings.svelte";
  import { saved, story, VERSION_STATES } from "./words";

  let { history, version }: { history: MapHistory; version: MapVersion } = $props();

  const settling = new Task();
  let isRestoring = $state(false);

  const numbered = (wanted: number | null) => history.versions.find((other) => other.version === wanted);
  const live = $derived(numbered(history.map.live));
  const isDraft = $derived(version.state === "draft");
  const isStale = $derived(isDraft && version.base !== history.map.live);
  const linted = follow(["tools"], () => server.lintMap({ text: version.text }));
  const home = $derived(link("rules", version.map));
  const [name, tone] = $derived(VERSION_STATES[version.state]);

  const settle = (how: "approve" | "reject") =>
    settling.run(async () => {
      await server.settle(version, how);
      toast.say(how === "approve" ? saved({ ...version, state: "live" }) : `Draft ${version.version} is ${session.mayEdit ? "rejected" : "withdrawn"}.`);
      route.go(home);
    });
</script>

<WebPage title="Version {version.version}" back={[home, history.map.name]}>
  {#snippet actions()}<span class={["tag", tone]}>{name}</span>{/snippet}

  <div class="wrap-anywhere">
    {#if version.note}<p><Text text={version.note} /></p>{/if}
    <p class="quiet small"><Text text={story(version)} /> · <When time={version.written} /></p>
  </div>
  {#if isStale}
    <Banner tone="info" text="The map has changed since this draft was written, so it cannot be approved as it is. Edit from here merges the two." />
  {/if}
  <Warnings text={version.text} live={isDraft && !isStale ? live : undefined} linted={linted.value} />
  <Changes from={isDraft && !isStale ? live : numbered(version.base)} text={version.text} />
  <Banner text={settling.error} />
  <div class="row wrap">
    {#if isDraft}
      {#if session.mayEdit}
        {#if !isStale}<button class="primary" disabled={settling.busy} onclick={() => settle("approve")}>Approve and publish</button>{/if}
        <button class="danger" disabled={settling.busy} onclick={() => settle("reject")}>Reject</button>
      {:else if version.author === session.me?.member?.name}
        <button class="danger" disabled={settling.busy} onclick={() => settle("reject")}>Withdraw</button>
      {/if}
    {:else if version.state !== "live"}
      <button onclick={() => (isRestoring = true)}>Restore this version</button>
    {/if}
    <a class="button" href="{home}/edit?from={version.version}">Edit from here</a>
  </div>
  <details>
    <summary>The whole text</summary>
    <pre class="card padded"><Text text={version.text.replaceAll("\r\n", "\n")} /></pre>
  </details>
  {#if isDraft}<h2>Try it</h2><TryRules text={async () => version.text} revision={version.text} />{/if}
</WebPage>

{#if isRestoring}
  <SaveDialog
    title="Restore version {version.version}"
    text={version.text}
    {live}
    note="Restores version {version.version}"
    onclose={() => (isRestoring = false)}
  />
{/if}

<style>
  pre { margin-top: 8px; white-space: pre-wrap; overflow-wrap: anywhere; }
</style>
