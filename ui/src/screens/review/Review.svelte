<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import Page from "../../components/Page.svelte";
  import Text from "../../components/Text.svelte";
  import { app } from "../../lib/app.svelte";
  import type { Review } from "../../lib/types";
  import Folders from "./Folders.svelte";
  import ReviewCard from "./ReviewCard.svelte";

  const reviews = $derived(app.reviews.value);
  const waiting = $derived(reviews?.waiting ?? []);
  /** It stays chosen while others come and go. */
  let chosen = $state.raw<Review>();
  const shown = $derived(waiting.find(({ id }) => id === chosen?.id));
  // Swapped in silently, it could be accepted by someone who had read the old one.
  const replacement = $derived(shown ? undefined : waiting.find(({ root, path }) => root === chosen?.root && path === chosen.path));

  $effect(() => {
    if (!shown && !replacement) chosen = waiting.find(({ id }) => id === app.reviewToShow) ?? waiting.find((review) => review.launched) ?? waiting[0];
  });
</script>

<Page title="Review" wide>
  <Banner text={app.reviews.error} />
  {#each reviews?.faults ?? [] as text, index (index)}<Banner {text} />{/each}
  {#if waiting.length > 1}
    <div class="row wrap" role="group" aria-label="Waiting reviews">
      {#each waiting as review (review.id)}
        <button class={{ plain: review !== shown }} aria-pressed={review === shown} onclick={() => (chosen = review)}>
          <span class="one-line"><Text text={review.path} /></span>
        </button>
      {/each}
    </div>
  {/if}
  {#if shown}
    {#key shown.id}<ReviewCard review={shown} hasDiffTool={reviews?.has_diff_tool ?? false} />{/key}
  {:else if replacement}
    <Banner tone="info" text="The agent has replaced its edit of {replacement.path}.">
      <button class="primary" onclick={() => (chosen = replacement)}>Show the new one</button>
    </Banner>
  {:else if reviews}
    <Empty icon="review" title="Nothing to review" text="An agent’s edits to a watched folder wait here, side by side with the file as it is." />
  {/if}
  {#if reviews}<Folders folders={reviews.folders} />{/if}
</Page>

<style>
  button[aria-pressed] { max-width: 320px; }
</style>
