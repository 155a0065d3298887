<script lang="ts">
  import AskCard from "../../components/AskCard.svelte";
  import Banner from "../../components/Banner.svelte";
  import Countdown from "../../components/Countdown.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import ReportForm from "../../components/offers/ReportForm.svelte";
  import Text from "../../components/Text.svelte";
  import { toast } from "../../lib/toast.svelte";
  import type { OverrideReport, TeamAsk } from "../../lib/types";
  import { live } from "../lib/live.svelte";
  import { isRefusal, onThisClock } from "../lib/request";
  import { link, route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import { listed } from "../lib/words";
  import When from "../parts/When.svelte";
  import { tab } from "../parts/tab.svelte";
  import { askTitle, isSettled, STATES } from "./words";

  let { ask }: { ask: TeamAsk } = $props();

  let isReporting = $state(false);
  const isOpen = $derived(ask.state === "open");
  const place = $derived(`For ${ask.from} on ${ask.machine}, in ${ask.action.cwd ?? ask.project}`);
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

  async function answer(approve: boolean, reason: string) {
    const wasOpen = isOpen;
    try {
      const hasNext = wasOpen && tab.waiting > 1 && !route.parts[1];
      const now = await server.decide(ask.id, { approve, digest: ask.digest, reason: reason || null, via: "web" });
      // The next ask takes this one's place, and a bare "Approved" must not seem to be about that.
      toast.say(hasNext && ["approved", "denied"].includes(now.state) ? "" : outcome(now, wasOpen));
    } catch (error) {
      // Someone else was first, and this card is about to go.
      if (!isRefusal(error, 409)) throw error;
      toast.say(error.message);
    }
    live.refresh("asks");
  }

  const report = (report: OverrideReport) => server.override(ask.id, report).then(() => toast.say("Reported. Activity shows what became of it."));
</script>

<AskCard
  {ask}
  title={askTitle(ask)}
  href={link("asks", ask.id)}
  {place}
  answer={ask.may_answer && !isSettled(ask) ? answer : undefined}
  onwrong={() => (isReporting = true)}
>
  {#snippet tags()}
    {#if isOpen}<Countdown until={onThisClock(ask.expires)} />{:else}<span class={["tag", tone]}>{stateName}</span>{/if}
  {/snippet}
  {#if !isOpen}<p class="quiet small">Asked <When time={ask.opened} /></p>{/if}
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
</AskCard>

{#if isReporting}
  <Dialog title="This was wrong" onclose={() => (isReporting = false)}>
    <ReportForm decision={ask} send={report} isOnServer onclose={() => (isReporting = false)} />
  </Dialog>
{/if}
