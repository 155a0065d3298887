<!-- One snapshot. Its holder makes a new card for each, so that nothing typed or opened carries over. -->
<script lang="ts">
  import { onMount } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import CodeBox from "../../components/CodeBox.svelte";
  import FindingView from "../../components/FindingView.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { Review, ReviewView } from "../../lib/types";
  import { sentence, when } from "../../lib/words";
  import { lineUp } from "./rows";
  import SideBySide from "./SideBySide.svelte";

  let { review, hasDiffTool }: { review: Review; hasDiffTool: boolean } = $props();

  // A diff that has just appeared under the pointer must not take a click that was meant for another.
  const SETTLE_MS = 500;
  const view = new Loaded<ReviewView>();
  const deciding = new Task();
  let reason = $state("");
  let isSettled = $state(false);
  let isWhole = $state(false);

  const rows = $derived(view.value ? lineUp(view.value.before, view.value.after) : []);
  const total = (side: "left" | "right") => rows.filter((row) => row.changed && row[side]).length;
  const canAccept = $derived(isSettled && isWhole && !deciding.busy && view.value?.obstacle === null);

  const reload = () => view.load(invoke("review_view", { id: review.id }));
  onMount(() => {
    reload().then(() => setTimeout(() => (isSettled = true), SETTLE_MS));
  });

  function decide(accept: boolean) {
    const { id, path } = review;
    return deciding.run(async () => {
      await invoke("review_decide", { id, accept, reason: accept ? null : reason });
      app.say(accept ? `Accepted. ${path} is written.` : `Rejected. ${path} is unchanged.`);
      await app.loadReviews();
    });
  }
</script>

<svelte:window onfocus={reload} />

<article class="card" aria-label="Review of {review.path}">
  <div class="stack padded">
    <header class="row top">
      <div class="grow wrap-anywhere">
        <h2><Text text={review.path} /></h2>
        <p class="quiet small"><Text text="{app.agentName(review.agent)} · {app.short(review.root)} · {when(review.time)}" /></p>
      </div>
      {#if review.original_hash === null}<span class="tag">New file</span>{/if}
      <span class={["tag", review.validated ? "good" : "waits"]}>{review.validated ? "No new syntax errors" : "Not validated"}</span>
      {#if review.check}<span class={["tag", review.check.passed ? "good" : "bad"]}>Check {review.check.passed ? "passed" : "failed"}</span>{/if}
      <span class="quiet numbers mono">+{total("right")} −{total("left")}</span>
    </header>
    {#each review.findings as finding, index (index)}
      <FindingView {finding} note={finding.response === "ask" && review.ask ? "Accepting is your approval" : undefined} />
    {/each}
    {#if review.check}
      <details open={!review.check.passed}>
        <summary class="small wrap-anywhere"><code><Text text={review.check.command} /></code> {review.check.ending}</summary>
        <CodeBox label="Output of the check"><pre><Text text={app.short(review.check.output.trimEnd()) || "It printed nothing."} /></pre></CodeBox>
      </details>
    {/if}
  </div>
  {#if view.value}<SideBySide {rows} isNew={review.original_hash === null} bind:isWhole />{/if}
  <footer class="stack">
    <Banner text={deciding.error ?? view.error ?? (view.value?.obstacle ? `It cannot be accepted: ${sentence(view.value.obstacle)}` : undefined)} />
    <div class="row">
      {#if hasDiffTool}<button onclick={() => deciding.run(() => invoke("review_open_in_tool", { id: review.id }))}>Open in diff tool</button>{/if}
      <input class="grow" type="text" aria-label="Reason for rejecting" placeholder="Reason for rejecting (optional)" bind:value={reason} />
      <button disabled={deciding.busy} onclick={() => decide(false)}>Reject</button>
      <button class="primary" disabled={!canAccept} title={isWhole ? undefined : "Show the rest of the changes first"} onclick={() => decide(true)}>
        Accept
      </button>
    </div>
  </footer>
</article>

<style>
  footer { position: sticky; bottom: 0; padding: 12px 16px; border-top: 1px solid var(--line); border-radius: 0 0 10px 10px; background: var(--card); }
  pre { padding: 8px 12px; white-space: pre-wrap; overflow-wrap: anywhere; }
  details[open] summary { margin-bottom: 8px; }
</style>
