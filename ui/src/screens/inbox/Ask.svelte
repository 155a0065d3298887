<script lang="ts">
  import AskCard from "../../components/AskCard.svelte";
  import Banner from "../../components/Banner.svelte";
  import Countdown from "../../components/Countdown.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import type { InboxAsk } from "../../lib/types";
  import { when, wish } from "../../lib/words";
  import { wrong } from "../activity/wrong.svelte";
  import GrantDialog from "./GrantDialog.svelte";

  /** Identical asks, oldest first. */
  let { asks }: { asks: [InboxAsk, ...InboxAsk[]] } = $props();

  const ask = $derived(asks[0]);
  const isOpen = $derived(ask.state === "open");
  const from = $derived(ask.team?.from);
  const mayApprove = $derived(ask.team?.may_approve ?? true);
  const owners = $derived(ask.team?.waiting_for.join(", ") || "the rule’s owner");
  const evidence = $derived(ask.findings.flatMap((finding) => finding.evidence ?? []));
  // The values or the definition that the ask shows are not asked about again.
  const approval = $derived(evidence.some(({ kind }) => kind === "value" || kind === "definition") ? "Approve and trust" : "Approve once");
  const folder = $derived(ask.action.cwd ?? ask.project);
  const place = $derived(from ? `On ${ask.team?.machine}, in ${folder}` : `In ${app.short(folder)}`);
  const title = $derived(`${from ? `${from}’s ` : ""}${app.agentName(ask.agent)} ${wish(ask)}`);
  let granting = $state.raw<{ ask: InboxAsk; minutes: number | null }>();

  async function answer(approve: boolean, reason: string) {
    // The next ask takes this one's place, and "Approved" must not seem to be about that.
    const isLast = app.waiting.open <= (!isOpen ? 0 : approve ? 1 : asks.length);
    if (approve) {
      const { outcome } = await invoke("inbox_answer", { id: ask.id, choice: "approve" });
      if (outcome === "approved") return app.say(isLast ? "Approved." : "");
      return app.say(`One retry is allowed. Tell ${from ?? "the agent"} to try again within 10 minutes.`);
    }
    const said = isOpen ? "Denied." : "Dismissed.";
    await Promise.all(asks.map(({ id }) => invoke("inbox_answer", { id, choice: "deny", reason })));
    app.say(isLast ? said : "");
  }
</script>

<AskCard
  {ask}
  {title}
  {place}
  {answer}
  approval={mayApprove && !ask.is_partial ? approval : null}
  isDismissal={!isOpen}
  onwrong={from ? undefined : () => (wrong.check = ask.id)}
>
  {#snippet tags()}
    {#if ask.team}<span class="tag">Team rule</span>{/if}
    {#if ask.session_label}<span class="tag">Session {ask.session_label}</span>{/if}
    {#if asks.length > 1}<span class="tag">Asked {asks.length} times</span>{/if}
    {#if isOpen}<Countdown until={ask.expires_ms} />{:else}<span class="quiet small">{when(ask.opened_ms)}</span>{/if}
  {/snippet}
  {#if ask.team && !ask.team.is_for_me}<Banner tone="info" text="Waiting for {owners}.{mayApprove ? ' As an admin, you can answer too.' : ''}" />{/if}
  {#if ask.is_partial}
    <Banner tone="info" text="Only part of this action was kept when Handrail restarted, so it cannot be approved. Have the agent try again." />
  {/if}
  {#snippet more(disabled)}
    {#if ask.can_be_granted}
      <div class="row grants quiet small">
        {mayApprove ? "Or stop asking" : "Its owner lets you stop asking"} in this project
        <button {disabled} onclick={() => (granting = { ask, minutes: 15 })}>For 15 minutes</button>
        <button {disabled} onclick={() => (granting = { ask, minutes: null })}>Always</button>
      </div>
    {/if}
  {/snippet}
</AskCard>

{#if granting}<GrantDialog {...granting} onclose={() => (granting = undefined)} />{/if}

<style>
  .grants { justify-content: flex-end; width: 100%; gap: 6px; }
  .grants button { min-height: 25px; padding: 0 9px; color: var(--text); }
</style>
