<!-- The person's switch for learning from corrections, in Settings and at the end of setup. -->
<script lang="ts">
  import { onMount } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { Corrections, ImageUse, Learning, Survey } from "../../lib/types";
  import { count, sentence } from "../../lib/words";
  import Kept from "./Kept.svelte";

  const IMAGES: [ImageUse, string][] = [["off", "Never open them"], ["describe", "Describe them"], ["keep", "Describe and keep them"]];

  const corrections = new Loaded<Corrections>();
  const agents = new Loaded<Survey>();
  const saving = new Task();
  let wanted = $state<Learning>();
  let isListing = $state(false);

  const reload = () => corrections.load(invoke("corrections"));
  const save = (learning: Learning | null) => saving.run(() => invoke("corrections_set", { learning }).finally(() => ((wanted = undefined), reload())));
  onMount(() => void Promise.all([reload(), agents.load(invoke("agents_survey"))]));

  const lacksHook = $derived(agents.value?.clients.every((client) => client.prompt_hook?.state !== "on"));
</script>

{#snippet options(learning: Learning, { disclosure }: Corrections, change: (learning: Learning) => void)}
  <Setting title="Share with my team" text={disclosure.shared}>
    <Switch on={learning.share} onchange={(share) => change({ ...learning, share })} />
  </Setting>
  <Setting title="Images" text={disclosure.judged}>
    <select value={learning.images} onchange={({ currentTarget }) => change({ ...learning, images: IMAGES[currentTarget.selectedIndex]?.[0] ?? "off" })}>
      {#each IMAGES as [value, name] (value)}<option {value}>{name}</option>{/each}
    </select>
  </Setting>
{/snippet}

<Banner text={corrections.error ?? saving.error} />
{#if corrections.value}
  {const all = $derived(corrections.value)}
  <section class="card list" aria-label="Learning from corrections">
    <Setting title="Learn from my corrections" text={all.disclosure.kept}>
      <Switch on={all.learning !== null} onchange={(on) => (on ? (wanted = { images: "describe", share: true }) : save(null))} />
    </Setting>
    {#each all.problems as problem (problem)}<div><Banner text={sentence(problem)} /></div>{/each}
    {#if all.learning}
      {#if lacksHook}
        <div>
          <Banner tone="info" text="No agent shows Handrail your prompts yet. Switch on “Your corrections” for one.">
            <button onclick={() => (app.place = "agents")}>Open Agents</button>
          </Banner>
        </div>
      {/if}
      {@render options(all.learning, all, save)}
    {/if}
    {#if all.learning || all.kept.length > 0}
      <Setting as="div" title="What is kept" text="{count(all.kept.length, 'correction')}, each for up to 180 days.">
        <button onclick={() => reload().then(() => (isListing = true))}>Show corrections</button>
      </Setting>
    {/if}
  </section>

  {#if wanted}
    {const learning = $derived(wanted)}
    <Dialog title="Learn from your corrections?" onclose={() => (wanted = undefined)}>
      <p>{all.disclosure.kept}</p>
      <div class="card list">{@render options(learning, all, (changed) => (wanted = changed))}</div>
      {#snippet footer()}
        <button onclick={() => (wanted = undefined)}>Cancel</button>
        <button class="primary" disabled={saving.busy} onclick={() => save(learning)}>Start learning</button>
      {/snippet}
    </Dialog>
  {:else if isListing}
    <Kept kept={all.kept} onchange={reload} onclose={() => (isListing = false)} />
  {/if}
{/if}

<style>
  select { flex: none; }
</style>
