<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Mark from "../../components/Mark.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { LearningRule, Response } from "../../lib/types";
  import { count, when } from "../../lib/words";
  import CheckText from "./CheckText.svelte";
  import Prose from "../../components/Prose.svelte";
  import ResponseChoice from "./ResponseChoice.svelte";

  let { rule, onshow, onchange }: { rule: LearningRule; onshow: (check: string) => void; onchange: () => Promise<void> } = $props();

  const WOULD: Record<Response, string> = { stop: "stopped", ask: "asked about", nudge: "nudged" };
  const changing = new Task();
  let response = $state(untrack(() => rule.response));
  const origin = $derived([rule.quote?.by, rule.quote?.file, rule.quote?.section].filter(Boolean).join(", "));

  const isInactive = $derived(rule.readiness === "inactive" || rule.readiness === "untrusted");
  /** What "no hits" means depends on how much of the rule was evaluated. */
  const noHits = $derived.by(() => {
    if (rule.readiness === "untrusted") return "It is not evaluated until you trust the project.";
    if (rule.readiness === "inactive") return "It is not evaluated until a judge is set up.";
    if (rule.readiness === "instant_only") return "Its instant check has caught nothing. The rest is not evaluated until a judge is set up.";
    return rule.unjudged > 0 ? "The judge has found no action that breaks it." : "No action has broken it yet.";
  });

  /** `work` gives the words for how it went. */
  const change = (work: () => Promise<string>) =>
    changing.run(async () => {
      app.say(await work());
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
    {#if rule.readiness === "inactive"}<span class="tag waits">Inactive: needs a judge</span>{/if}
    {#if !rule.learning}
      {#if !isInactive}<span class="tag good">Active</span>{/if}
    {:else if rule.place}
      {const place = $derived(rule.place)}
      <ResponseChoice of={rule.text} bind:value={response} />
      <button aria-label="Promote: {rule.text}" disabled={changing.busy} onclick={() => change(() => invoke("policies_promote", { rules: [place], response }))}>
        Promote
      </button>
    {/if}
  </div>
  {#if rule.hits > 0}
    <details>
      <summary class="small">Would have {WOULD[rule.response]} {count(rule.hits, "action")}</summary>
      {#each rule.cases as { check, time, headline, would, reason } (check)}
        <button class="line small" onclick={() => onshow(check)}>
          <Mark verdict={would} size={15} />
          <span class="grow one-line"><span class="mono"><Text text={app.short(headline)} /></span>{#if reason}<span class="quiet">&nbsp;· <Text
                  text={reason}
                /></span>{/if}</span>
          <time class="quiet numbers" datetime={time}>{when(time)}</time>
        </button>
      {/each}
      {#if rule.hits > rule.cases.length}<p class="quiet small">These are the newest {rule.cases.length}.</p>{/if}
    </details>
  {:else if rule.learning}
    <p class="quiet small">{noHits}</p>
  {/if}
  {#if rule.learning && rule.unjudged > 0}<p class="quiet small">The judge gave no verdict on {count(rule.unjudged, "action")}.</p>{/if}
  {#if rule.proposed && rule.place}
    {const { proposed, place } = $derived({ proposed: rule.proposed, place: rule.place })}
    <CheckText check={proposed} />
    <div class="row">
      <button
        aria-label="Accept the check: {rule.text}"
        onclick={() => change(() => invoke("policies_settle_check", { rule: place, check: proposed }).then(() => "Accepted. Clear cases now need no model."))}
      >
        Accept the check
      </button>
      <button
        class="plain"
        aria-label="Decline the check: {rule.text}"
        onclick={() => change(() => invoke("policies_settle_check", { rule: place, check: null }).then(() => "Declined."))}
      >
        Decline
      </button>
    </div>
  {/if}
  <Banner text={changing.error} />
</div>

<style>
  summary { color: var(--accent); font-weight: 550; }
  details > button.line { padding: 2px 4px 2px 14px; border-radius: 6px; }
</style>
