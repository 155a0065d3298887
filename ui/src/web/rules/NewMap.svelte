<script lang="ts">
  import Choices from "../../components/Choices.svelte";
  import { follow } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import WebPage from "../parts/WebPage.svelte";
  import EditMap from "./EditMap.svelte";
  import { blankMap, STARTERS } from "./starters";
  import { unsaved } from "./unsaved";

  const CHOICES = [{ name: "Your own", description: "Write its first rule in one sentence, or paste a map.", text: "" }, ...STARTERS];
  const maps = follow(["rules"], server.maps);
  let start = $state(unsaved().read()?.text);
  let from = $state("");
  let name = $state("");

  function begin(event: SubmitEvent) {
    event.preventDefault();
    start = from || blankMap(name.trim(), maps.value?.maps.map(({ id }) => id) ?? []);
  }
</script>

{#if start !== undefined}
  <EditMap {start} addsRule={!from} />
{:else}
  <WebPage title="New map" back={["/rules", "Rules"]} loaded={maps}>
    <form class="stack" onsubmit={begin}>
      <Choices label="Start from" options={CHOICES.map(({ text, name, description }) => [text, name, description])} bind:value={from} />
      {#if !from}<label class="field"><span>Name</span><input
            type="text"
            required
            placeholder="The kind of work, such as Releases"
            bind:value={name}
          /></label>{/if}
      <div class="row end"><button class="primary" disabled={!maps.value}>Continue</button></div>
    </form>
  </WebPage>
{/if}

<style>
  form { gap: 16px; max-width: 560px; }
</style>
