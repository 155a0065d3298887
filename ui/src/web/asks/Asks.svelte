<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Icon from "../../components/Icon.svelte";
  import Text from "../../components/Text.svelte";
  import { type Loaded, Task } from "../../lib/loading.svelte";
  import type { TeamAsks } from "../../lib/types";
  import { link } from "../lib/route.svelte";
  import WebPage from "../parts/WebPage.svelte";
  import Ask from "./Ask.svelte";
  import FirstSteps from "./FirstSteps.svelte";
  import { notifications } from "./notifications.svelte";
  import { isSettled, STATES } from "./words";

  let { asks }: { asks: Loaded<TeamAsks> } = $props();

  const MISSED_STEP = 10;
  const allowing = new Task();
  let mostMissed = $state(MISSED_STEP);

  const all = $derived(asks.value?.asks ?? []);
  /** Oldest first, so that a new one moves none of the others. */
  const open = $derived(all.filter((ask) => ask.state === "open").reverse());
  const missed = $derived(all.filter((ask) => ask.state === "missed" && !ask.closed));
  const answered = $derived(all.filter((ask) => isSettled(ask) || ask.closed));
</script>

<WebPage title="Asks" loaded={asks}>
  {#snippet actions()}
    {#if notifications.isOffered && !notifications.isOn}
      <button class="plain" onclick={() => allowing.run(() => notifications.turn(true))}><Icon name="bell" />Notify me</button>
    {/if}
  {/snippet}

  <Banner text={allowing.error} />
  {#if asks.value && open.length === 0}<FirstSteps isBrief={all.length > 0} />{/if}
  <!-- One list, so that a reason being typed survives the end of the wait. -->
  {#each [...open, ...missed.slice(0, mostMissed)] as ask (ask.id)}
    {#if ask === missed[0]}
      <div class="heading">
        <h2>Missed</h2>
        <p class="quiet">These did not run. If you allow a retry, the agent can repeat the same action once.</p>
      </div>
    {/if}
    <Ask {ask} />
  {/each}
  {#if missed.length > mostMissed}<button onclick={() => (mostMissed += MISSED_STEP)}>Show more ({missed.length - mostMissed} left)</button>{/if}

  {#if answered.length > 0}
    <h2 class="heading">Answered{answered.some((ask) => ask.closed) ? " or closed" : ""} in the last hour</h2>
    <ul class="card list">
      {#each answered as ask (ask.id)}
        {const [name, tone] = $derived(STATES[ask.state])}
        <li>
          <a class="line" href={link("asks", ask.id)}>
            <div class="grow">
              <p class="mono one-line"><Text text={ask.headline} /></p>
              <p class="quiet small one-line"><Text text="For {ask.from} · {ask.closed ?? `answered by ${ask.answers.at(-1)?.by}`}" /></p>
            </div>
            <span class={["tag", tone]}>{name}</span>
          </a>
        </li>
      {/each}
    </ul>
  {/if}
</WebPage>

<style>
  .heading { margin-top: 8px; }
</style>
