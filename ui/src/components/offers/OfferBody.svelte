<!-- An offer's cases, and the exact change that accepting it makes. -->
<script lang="ts">
  import { readUnified } from "../../lib/diff";
  import { nameOrYou, short } from "../../lib/home.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import { toast } from "../../lib/toast.svelte";
  import type { Offer, OfferView } from "../../lib/types";
  import { agentName, when } from "../../lib/words";
  import ActionView from "../ActionView.svelte";
  import Banner from "../Banner.svelte";
  import Diff from "../Diff.svelte";
  import Prose from "../Prose.svelte";
  import Text from "../Text.svelte";
  import { type Desk, outcome } from "./desk";

  let { offer, desk }: { offer: Offer; desk: Desk } = $props();

  const name = $props.id();
  const view = new Loaded<OfferView>();
  const deciding = new Task();
  let picked = $state<string>();
  let reason = $state("");

  const changes = $derived(view.value?.changes ?? []);
  const change = $derived(changes.find(({ id }) => id === picked) ?? changes[0]);
  const edit = $derived(view.value && desk.editing(view.value));
  const reload = () => view.load(desk.view(offer));
  $effect(() => void reload());

  /** A refusal may mean that the map has changed, so the change is derived again. */
  const decide = (how: () => Promise<Offer>) =>
    deciding.run(() => how().then((decided) => toast.say(outcome(decided)), (error: unknown) => reload().then(() => Promise.reject(error))));

  function decline(event: SubmitEvent) {
    event.preventDefault();
    decide(() => desk.decline(offer, reason));
  }
</script>

<div class="stack body">
  {#if view.value?.rule_text}<p class="wrap-anywhere"><span class="quiet">The rule:</span> <Prose text={view.value.rule_text} /></p>{/if}
  {#each offer.cases as { by, words, agent, project, time, action }, index (index)}
    <div class="wrap-anywhere">
      <p><strong><Text text={offer.source === "team" ? by : nameOrYou(by, "You")} /></strong>: <Text text="“{words}”" /></p>
      <p class="quiet small"><Text text={[agentName(agent), short(project), when(time)].filter(Boolean).join(" · ")} /></p>
    </div>
    <!-- The cases of a report are all the same action. -->
    {#if offer.subject.kind !== "report" || index === offer.cases.length - 1}<ActionView {action} />{/if}
  {/each}

  {#if change && view.value}
    <fieldset class="stack tight">
      <legend>{changes.length > 1 ? "Suggested changes, the narrowest first" : "Suggested change"}</legend>
      {#each changes as { id, summary } (id)}
        <label class="row top">
          {#if changes.length > 1}<input type="radio" {name} checked={id === change.id} onchange={() => (picked = id)} />{/if}
          <span class="grow wrap-anywhere"><Prose text={summary} /></span>
        </label>
      {/each}
    </fieldset>
    <Diff title={short(view.value.file)} lines={readUnified(change.diff).slice(1)} unfolded />
  {/if}
  {#each view.value?.notes ?? [] as text, index (index)}<Banner tone="info" {text} />{/each}
  {#if view.value && !change && !edit && offer.subject.kind === "report"}
    <p class="quiet wrap-anywhere">You can edit <Text text={short(view.value.file)} /> yourself, or decline.</p>
  {/if}
  <Banner text={deciding.error ?? view.error} />
</div>
<!-- Not before the change is shown, or Decline would move from under a click. -->
{#if view.value || view.error}
  <footer class="row wrap">
    <form class="row grow" onsubmit={decline}>
      <input class="grow" type="text" aria-label="Reason for declining" placeholder="Why not (optional)" bind:value={reason} />
      <button disabled={deciding.busy}>Decline</button>
    </form>
    {#if edit}<button onclick={() => deciding.run(async () => edit())}>Edit the rule</button>{/if}
    {#if change}<button class="primary" disabled={deciding.busy} onclick={() => decide(() => desk.accept(offer, change.id))}>Accept</button>{/if}
  </footer>
{/if}

<style>
  .body { padding: 8px 16px 16px; }
  input[type="radio"] { margin-top: 2px; }
  footer { justify-content: flex-end; padding: 12px 16px; border-top: 1px solid var(--line); }
  form { flex-basis: 240px; }
</style>
