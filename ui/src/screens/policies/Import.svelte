<!-- From documents to rules: choose them, then review what they gave. -->
<script lang="ts">
  import Page from "../../components/Page.svelte";
  import Documents from "./Documents.svelte";
  import { importing } from "./importing.svelte";
  import Review from "./Review.svelte";

  let { projects, onimported }: { projects: string[]; onimported: (hasActive: boolean) => void } = $props();
</script>

<Page title={importing.draft ? "Review the draft" : "Import rules"}>
  {#snippet actions()}<button onclick={() => importing.close()}>Cancel</button>{/snippet}
  {#if importing.draft}
    <Review bind:draft={importing.draft} {onimported} />
  {:else}
    <Documents {projects} />
  {/if}
</Page>
