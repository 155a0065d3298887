<!-- A map's version or a tool's kind that machines still enforce, and that the restored database lacks. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Text from "../../components/Text.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { Lost } from "../../lib/types";
  import { follow, live } from "../lib/live.svelte";
  import { isRefusal } from "../lib/request";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import Changes from "../rules/Changes.svelte";
  import Warnings from "../rules/Warnings.svelte";

  let { item }: { item: Lost } = $props();

  const { enforced } = $derived(item);
  const title = $derived(enforced.kind === "map" ? `Version ${enforced.version} of the map ${enforced.id}` : `${enforced.app} › ${enforced.tool} writes`);
  const versions = follow(["rules"], async () => {
    if (enforced.kind !== "map") return [];
    return server.history(enforced.id).then(({ versions }) => versions, (error) => (isRefusal(error, 404) ? [] : Promise.reject(error)));
  });
  const current = $derived(versions.value?.find(({ state }) => state === "live"));
  const puttingBack = new Task();
  let isDropping = $state(false);

  const decide = (put_back: boolean) => server.decideLost(item.id, { put_back, base: current?.version ?? 0 }).then(() => live.refresh("rules"));
</script>

<section class="card padded stack" aria-label={title}>
  <h2 class="wrap-anywhere"><Text text={title} /></h2>
  <p class="quiet wrap-anywhere">
    The server has lost this, and machines that had it still enforce it. It comes from <Text text={item.from} />, so read it before you put it back.
  </p>
  {#if enforced.kind === "map" && versions.value}
    <Warnings text={enforced.text} live={current} linted={undefined} />
    <Changes from={current} text={enforced.text} />
  {/if}
  <Banner text={puttingBack.error ?? versions.error} />
  {#if session.mayEdit}
    <div class="row wrap">
      <button class="primary" disabled={puttingBack.busy || !versions.value} onclick={() => puttingBack.run(() => decide(true))}>Put it back</button>
      <button class="danger" onclick={() => (isDropping = true)}>Discard it</button>
    </div>
  {/if}
</section>

{#if isDropping}
  <Confirm
    title="Discard this?"
    text="Machines stop enforcing it, and the server keeps no copy."
    yes="Stop enforcing it"
    onyes={() => decide(false)}
    onclose={() => (isDropping = false)}
  />
{/if}
