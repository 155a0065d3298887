<script lang="ts">
  import ActionView from "../../components/ActionView.svelte";
  import Banner from "../../components/Banner.svelte";
  import Countdown from "../../components/Countdown.svelte";
  import FindingView from "../../components/FindingView.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { InboxAsk } from "../../lib/types";
  import { when, wish } from "../../lib/words";
  import GrantDialog from "./GrantDialog.svelte";

  let { asks, position }: { asks: [InboxAsk, ...InboxAsk[]]; position: string } = $props();

  const SETTLE_MS = 500;
  const answering = new Task();
  const ask = $derived(asks[0]);
  const isOpen = $derived(ask.state === "open");
  const from = $derived(ask.team?.from);
  const mayApprove = $derived(ask.team?.may_approve ?? true);
  const owners = $derived(ask.team?.waiting_for.join(", ") || "the rule’s owner");
  const evidence = $derived(ask.findings.flatMap((finding) => finding.evidence ?? []));
  const wanted = $derived(evidence.some(({ kind }) => kind === "payment") ? "make a payment" : wish(ask.action));
  // The values or the definition that the ask shows are not asked about again.
  const approval = $derived(evidence.some(({ kind }) => kind !== "payment") ? "Approve and trust" : "Approve once");
  const folder = $derived(ask.action.cwd ?? ask.project);
  const title = $derived(`${from ? `${from}’s ` : ""}${app.agentName(ask.agent)} ${isOpen ? "wants" : "wanted"} to ${wanted}`);
  let reason = $state("");
  let granting = $state.raw<{ ask: InboxAsk; minutes: number | null }>();

  // A row that has just slid under the pointer must not take a click that was meant for another.
  const place = $derived(position);
  let settledAt = $state<string>();
  $effect(() => {
    const now = place;
    const timer = setTimeout(() => (settledAt = now), SETTLE_MS);
    return () => clearTimeout(timer);
  });
  const cannotApprove = $derived(answering.busy || settledAt !== place);

  const approve = () =>
    answering.run(async () => {
      const { outcome } = await invoke("inbox_answer", { id: ask.id, choice: "approve" });
      app.say(outcome === "approved" ? "Approved." : `One retry is allowed. Tell ${from ?? "the agent"} to try again within 10 minutes.`);
    });

  function deny(event: SubmitEvent) {
    event.preventDefault();
    const said = isOpen ? "Denied." : "Dismissed.";
    return answering.run(() => Promise.all(asks.map(({ id }) => invoke("inbox_answer", { id, choice: "deny", reason }))).then(() => app.say(said)));
  }
</script>

<article class="card" aria-label={title}>
  <div class="stack padded">
    <header class="row top">
      <div class="grow wrap-anywhere">
        <h2><Text text={title} /></h2>
        <p class="quiet small"><Text text={from ? `On ${ask.team?.machine}, in ${folder}` : `In ${app.short(folder)}`} /></p>
      </div>
      {#if ask.team}<span class="tag">Team rule</span>{/if}
      {#if asks.length > 1}<span class="tag">Asked {asks.length} times</span>{/if}
      {#if isOpen}<Countdown until={ask.expires_ms} />{:else}<span class="quiet small">{when(ask.opened_ms)}</span>{/if}
    </header>
    <ActionView action={ask.action} present={ask.present} />
    {#each ask.findings as finding, index (index)}<FindingView {finding} />{/each}
    {#if ask.team && !ask.team.is_for_me}<Banner tone="info" text="Waiting for {owners}.{mayApprove ? ' As an admin, you can answer too.' : ''}" />{/if}
    {#if ask.is_partial}
      <Banner tone="info" text="Only part of this action was kept when Handrail restarted, so it cannot be approved. Have the agent try again." />
    {/if}
    <Banner text={answering.error} />
  </div>
  <footer class="row wrap">
    <form class="row grow" onsubmit={deny}>
      {#if isOpen}
        <input class="grow" type="text" aria-label="Reason for denying" placeholder="Reason for the agent (optional)" bind:value={reason} />
      {/if}
      <button disabled={answering.busy}>{isOpen ? "Deny" : "Dismiss"}</button>
    </form>
    {#if mayApprove && !ask.is_partial}
      <button class="primary" disabled={cannotApprove} onclick={approve}>{isOpen ? approval : "Allow one retry"}</button>
    {/if}
    {#if ask.can_be_granted}
      <div class="row grants quiet small">
        {mayApprove ? "Or stop asking" : "Its owner lets you stop asking"} in this project
        <button disabled={cannotApprove} onclick={() => (granting = { ask, minutes: 15 })}>For 15 minutes</button>
        <button disabled={cannotApprove} onclick={() => (granting = { ask, minutes: null })}>Always</button>
      </div>
    {/if}
  </footer>
</article>

{#if granting}<GrantDialog {...granting} onclose={() => (granting = undefined)} />{/if}

<style>
  footer { padding: 12px 16px; border-top: 1px solid var(--line); }
  form { justify-content: flex-end; }
  .grants { justify-content: flex-end; width: 100%; gap: 6px; }
  .grants button { min-height: 25px; padding: 0 9px; color: var(--text); }
</style>
