<!-- One session from start to end. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Icon from "../../components/Icon.svelte";
  import Page from "../../components/Page.svelte";
  import Switch from "../../components/Switch.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded } from "../../lib/loading.svelte";
  import type { SessionDetail, SessionStep } from "../../lib/types";
  import { count, when } from "../../lib/words";
  import Detail from "../activity/Detail.svelte";
  import Step from "./Step.svelte";
  import { countsOf, titleOf } from "./words";

  let { id, onback }: { id: string; onback: () => void } = $props();

  const STEPS_A_PAGE = 200;
  const LOOK_AGAIN_MS = 2000;
  const detail = new Loaded<SessionDetail>();
  let showsReads = $state(true);
  let room = $state(STEPS_A_PAGE);
  let selected = $state<string>();

  const reload = () => detail.load(invoke("sessions_detail", { id }));
  $effect(() => void (app.indexed, reload()));
  // The end of a step is not journaled, so no event tells of it.
  $effect(() => {
    const last = detail.value?.steps.at(-1);
    const timer = detail.value?.is_running && last?.has_checkpoint && !last.has_ended ? setTimeout(reload, LOOK_AGAIN_MS) : undefined;
    return () => clearTimeout(timer);
  });

  const isPlainRead = ({ check }: SessionStep) => check.read_only && check.verdict === "allow";
  const steps = $derived(detail.value?.steps.filter((step) => showsReads || !isPlainRead(step)) ?? []);
</script>

<Page title={detail.value ? titleOf(detail.value) : "Session"}>
  {#snippet above()}
    <div><button class="plain back" onclick={onback}><Icon name="back" size={15} />Sessions</button></div>
  {/snippet}
  {#snippet actions()}
    {#if detail.value?.is_running}<span class="tag good">Running</span>{/if}
    <label class="row quiet">Show reads <Switch on={showsReads} onchange={(on) => (showsReads = on)} /></label>
  {/snippet}

  <Banner text={detail.error} />
  {#if detail.value}
    {const session = $derived(detail.value)}
    <p class="quiet small wrap-anywhere">
      {when(session.started)} to {when(session.last_active)} · <Text text={app.short(session.project)} /> · <Text text={countsOf(session)} />
    </p>
    {#if steps.length > room}
      <div><button onclick={() => (room += STEPS_A_PAGE)}>Show earlier ({count(steps.length - room, "step")})</button></div>
    {/if}
    <ol class="card list" aria-label="Steps, oldest first">
      {#each steps.slice(-room) as step (step.check.id)}
        <Step {step} project={session.project} onopen={() => (selected = step.check.id)} />
      {:else}
        <li class="quiet">This session has only read.</li>
      {/each}
    </ol>
  {/if}
</Page>
{#if selected}<Detail id={selected} onclose={() => (selected = undefined)} />{/if}

<style>
  ol { overflow: hidden; }
  .back { gap: 2px; margin: 0 0 -12px -10px; }
</style>
