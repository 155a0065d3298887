<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Mark from "../../components/Mark.svelte";
  import Text from "../../components/Text.svelte";
  import { api } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { LearningRule, Response } from "../../lib/types";
  import { count, when } from "../../lib/words";
  import CheckText from "./CheckText.svelte";
  import Prose from "./Prose.svelte";
  import ResponseChoice from "./ResponseChoice.svelte";

  let { rule, onshow, onchange }: { rule: LearningRule; onshow: (check: string) => void; onchange: () => Promise<void> } = $props();

  const WOULD: Record<Response, string> = { stop: "stopped", ask: "asked about", nudge: "nudged" };
  const changing = new Task();
  let response = $state(untrack(() => rule.response));
  const origin = $derived([rule.quote?.by, rule.quote?.file, rule.quote?.section].filter(Boolean).join(", "));

  const change = (work: () => Promise<unknown>, done: string) =>
    changing.run(async () => {
      await work();
      app.say(done);
      await onchange();
    });
</script>

<div class="stack tight">
  <div class="row top">
    <div class="grow wrap-anywhere">
      <p><Prose text={rule.text} /></p>
      <p class="quiet small">{#if origin}From <Text text={origin} /> ·&nbsp;{/if}{rule.judge ? "Judged, for" : "For"} <Prose text={rule.reach} /></p>
    </div>
    {#if rule.waits_for_trust}<span class="tag waits">Waits for trust</span>{/if}
    {#if !rule.learning}
      <span class="tag good">Holds</span>
    {:else if rule.place}
      {const place = $derived(rule.place)}
      <ResponseChoice of={rule.text} bind:value={response} />
      <button aria-label="Promote: {rule.text}" disabled={changing.busy} onclick={() => change(() => api.promote([place], response), "Promoted. It holds from the next action.")}>Promote</button>
    {/if}
  </div>
  {#if rule.hits > 0}
    <details>
      <summary class="small">Would have {WOULD[rule.response]} {count(rule.hits, "action")}</summary>
      {#each rule.cases as { check, time, headline, would, reason } (check)}
        <button class="line small" onclick={() => onshow(check)}>
          <Mark verdict={would} size={15} />
          <span class="grow one-line"><span class="mono"><Text text={app.short(headline)} /></span>{#if reason}<span class="quiet">&nbsp;· <Text text={reason} /></span>{/if}</span>
          <time class="quiet numbers" datetime={time}>{when(time)}</time>
        </button>
      {/each}
      {#if rule.hits > rule.cases.length}<p class="quiet small">These are the newest {rule.cases.length}.</p>{/if}
    </details>
  {:else if rule.learning}
    <p class="quiet small">No action has broken it yet.</p>
  {/if}
  {#if rule.proposed && rule.place}
    {const { proposed, place } = $derived({ proposed: rule.proposed, place: rule.place })}
    <CheckText check={proposed} />
    <div class="row">
      <button aria-label="Accept the check: {rule.text}" onclick={() => change(() => api.settleCheck(place, proposed), "Accepted. Clear cases now need no model.")}>Accept the check</button>
      <button class="plain" aria-label="Decline the check: {rule.text}" onclick={() => change(() => api.settleCheck(place, null), "Declined.")}>Decline</button>
    </div>
  {/if}
  <Banner text={changing.error} />
</div>

<style>
  summary { color: var(--accent); font-weight: 550; }
  details > button.line { padding: 2px 4px 2px 14px; border-radius: 6px; }
</style>
