<script lang="ts">
  import { onMount } from "svelte";

  import Page from "../../components/Page.svelte";
  import Segments from "../../components/Segments.svelte";
  import { on } from "../../lib/api";
  import Budget from "./Budget.svelte";
  import History from "./History.svelte";
  import Services from "./Services.svelte";

  let tab = $state<"budget" | "history" | "services">("budget");
  /** Rises whenever the ledger has changed. */
  let changes = $state(0);

  onMount(() => {
    const listening = on("spend", () => changes++);
    return () => listening.then((stop) => stop());
  });
</script>

<Page title="Spend">
  {#snippet actions()}
    <Segments label="Show" options={[["budget", "Budget"], ["history", "History"], ["services", "Services"]]} bind:value={tab} />
  {/snippet}
  {#if tab === "budget"}
    <Budget {changes} />
  {:else if tab === "history"}
    <History {changes} />
  {:else}
    <Services {changes} />
  {/if}
</Page>
