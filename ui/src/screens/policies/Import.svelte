<!-- From documents to rules: choose them, then review what they gave. -->
<script lang="ts">
  import Page from "../../components/Page.svelte";
  import Documents from "./Documents.svelte";
  import { importing } from "./importing.svelte";
  import Review from "./Review.svelte";

  let { projects, onimported }: { projects: string[]; onimported: (hasActive: boolean) => void } = $props();

  // Each step starts at its top, and so does the list that follows.
  const isReviewing = $derived(importing.draft !== undefined);
  const toTop = () => document.querySelector("main")?.scrollTo(0, 0);
  $effect(() => (void isReviewing, toTop(), toTop));
</script>

<Page title={importing.draft ? "Review the draft" : "Import rules"}>
  {#snippet actions()}<button onclick={() => importing.close()}>Cancel</button>{/snippet}
  {#if importing.draft}
    <Review bind:draft={importing.draft} {onimported} />
  {:else}
    <Documents {projects} />
  {/if}
</Page>
