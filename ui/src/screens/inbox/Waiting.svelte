<!-- Staged edits and previewed writes. Each needs a whole screen to be decided on, so a row leads there. -->
<script lang="ts">
  import Icon from "../../components/Icon.svelte";
  import Text from "../../components/Text.svelte";
  import { app } from "../../lib/app.svelte";
  import { count } from "../../lib/words";

  const reviews = $derived(app.reviews.value?.waiting ?? []);
</script>

{#if reviews.length + app.waiting.planned > 0}
  <section class="stack tight">
    <h2>To look over</h2>
    <ul class="card list">
      {#each reviews as review (review.id)}
        <li class="row">
          <Icon name="review" />
          <span class="grow wrap-anywhere">
            <strong>An edit to <Text text={review.path} /></strong><br />
            <span class="quiet small">In <Text text={app.short(review.root)} />. The file changes only if you accept.</span>
          </span>
          <button onclick={() => ((app.reviewToShow = review.id), (app.place = "review"))}>See the edit</button>
        </li>
      {/each}
      {#if app.waiting.planned > 0}
        <li class="row">
          <Icon name="plan" />
          <span class="grow">
            <strong>{count(app.waiting.planned, "write")} from a dry run</strong><br /><span class="quiet small">Nothing runs until you choose it.</span>
          </span>
          <button onclick={() => (app.place = "plan")}>See the plan</button>
        </li>
      {/if}
    </ul>
  </section>
{/if}
