<script lang="ts">
  import ActionView from "../../components/ActionView.svelte";
  import Banner from "../../components/Banner.svelte";
  import Countdown from "../../components/Countdown.svelte";
  import FindingView from "../../components/FindingView.svelte";
  import Text from "../../components/Text.svelte";
  import { Task } from "../../lib/loading.svelte";
  import { toast } from "../../lib/toast.svelte";
  import type { TeamAsk } from "../../lib/types";
  import { live } from "../lib/live.svelte";
  import { isRefusal, onThisClock } from "../lib/request";
  import { link } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import { listed } from "../lib/words";
  import When from "../parts/When.svelte";
  import { Steady } from "./steady.svelte";
  import { askTitle, isSettled, STATES } from "./words";

  let { ask }: { ask: TeamAsk } = $props();

  const answering = new Task();
  const steady = new Steady();
  let reason = $state("");

  const isOpen = $derived(ask.state === "open");
  const isWaiting = $derived(answering.busy || !steady.isSteady);
  const [stateName, tone] = $derived(STATES[ask.state]);

  const waitingFor = $derived.by(() => {
    const me = ask.is_for_me ? ask.waiting_for.indexOf(session.me?.member?.name ?? "") : -1;
    return listed(ask.waiting_for.map((name, index) => (index === me ? "you" : name)));
  });

  function outcome(now: TeamAsk, wasOpen: boolean): string {
    if (now.state === "approved") return "Approved. The agent goes ahead.";
    if (now.state === "approved_late")
      return `${
        wasOpen ? "The agent had stopped waiting, so nothing ran. " : ""
      }One retry is allowed. Tell ${now.from} to have the agent try again within the hour.`;
    if (now.state === "denied") return "Denied.";
    return `Approved for your rule. It still waits for ${listed(now.waiting_for)}.`;
  }

  const answer = (approve: boolean) =>
    answering.run(async () => {
      const wasOpen = isOpen;
      try {
        toast.say(outcome(await server.decide(ask.id, { approve, digest: ask.digest, reason: reason.trim() || null, via: "web" }), wasOpen));
      } catch (error) {
        // Someone else was first, and this card is about to go.
        if (!isRefusal(error, 409)) throw error;
        toast.say(error.message);
      }
      live.refresh("asks");
    });
</script>

<article class="card" aria-label={askTitle(ask)}>
  <div class="stack padded">
    <header>
      <div class="row top">
        <h2 class="grow wrap-anywhere"><a href={link("asks", ask.id)}><Text text={askTitle(ask)} /></a></h2>
        {#if isOpen}<Countdown until={onThisClock(ask.expires)} />{:else}<span class={["tag", tone]}>{stateName}</span>{/if}
      </div>
      <p class="quiet small wrap-anywhere">
        For <Text text={ask.from} /> on <Text text={ask.machine} />, in <Text text={ask.action.cwd ?? ask.project} />
        {#if !isOpen}· <When time={ask.opened} />{/if}
      </p>
    </header>
    <ActionView action={ask.action} />
    {#each ask.findings as finding, index (index)}<FindingView {finding} />{/each}
    {#each ask.answers as { by, via, reason: why }, index (index)}
      {const verb = $derived(ask.state === "denied" && index === ask.answers.length - 1 ? "Denied" : "Approved")}
      <Banner tone={verb === "Denied" || ask.state === "missed" ? "info" : "good"} text='{verb} by {by}, from the {via}{why ? `: “${why}”` : "."}' />
    {/each}
    {#if ask.state === "missed" && ask.answers.length > 0}<p class="quiet">The agent had stopped waiting, so it did not run.</p>{/if}
    <Banner tone="info" text={ask.closed ?? undefined} />
    {#if ask.waiting_for.length > 0 && (isOpen || waitingFor !== "you")}
      <p class="quiet small wrap-anywhere">
        Waiting for <Text text={waitingFor} />.
        {#if ask.may_answer && !ask.is_for_me}As an admin, you may answer in their place.{/if}
      </p>
    {/if}
    <Banner text={answering.error} />
  </div>
  {#if ask.may_answer && !isSettled(ask)}
    <footer class="row wrap" {@attach steady.watch(() => isOpen)}>
      <input type="text" class="grow" aria-label="Reason for denying" placeholder="Reason, if you deny (optional)" maxlength="500" bind:value={reason} />
      <button disabled={isWaiting} onclick={(click) => steady.meant(click) && answer(false)}>Deny</button>
      <button class="primary" disabled={isWaiting} onclick={(click) => steady.meant(click) && answer(true)}>
        {isOpen ? "Approve once" : "Allow one retry"}
      </button>
    </footer>
  {/if}
</article>

<style>
  h2 a { color: inherit; text-decoration: none; }
  h2 a:hover { text-decoration: underline; }
  footer { padding: 12px 16px; border-top: 1px solid var(--line); }

  @media (max-width: 759px) { footer { gap: 10px; } footer input { flex-basis: 100%; } footer button { flex: 1; min-height: 48px; } }
</style>
