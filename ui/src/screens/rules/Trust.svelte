<!-- What each project's maps want to do beyond adding rules, and the person's say in it. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { ProjectTrust } from "../../lib/types";

  let { projects }: { projects: string[] } = $props();

  const wanting = new Loaded<ProjectTrust[]>();
  const saving = new Task();
  let reviewed = $state.raw<ProjectTrust>();

  const reload = () => wanting.load(invoke("trust_list", { projects }));
  $effect(() => void reload());

  function set(project: string, fingerprints: string[]) {
    reviewed = undefined;
    saving.run(() => invoke("trust_set", { project, fingerprints }).finally(reload));
  }
</script>

<Banner text={wanting.error ?? saving.error} />
{#each wanting.value ?? [] as wants (wants.project)}
  {#if wants.maps.every((map) => map.trusted)}
    <Banner tone="good" text="You trust the look-ups and judged rules of {wants.project}.">
      <button onclick={() => set(wants.project, [])}>Stop trusting</button>
    </Banner>
  {:else}
    <Banner tone="info" text="The look-ups and judged rules of {wants.project} wait until you trust it. A rule that needs a look-up asks instead.">
      <button onclick={() => (reviewed = wants)}>Review…</button>
    </Banner>
  {/if}
{/each}

{#if reviewed}
  {const { project, maps } = $derived(reviewed)}
  <Dialog title="Trust this project?" onclose={() => (reviewed = undefined)}>
    <p class="wrap-anywhere">
      The maps in <strong><Text text={app.short(project)} /></strong> want to do the following. A map can show the agent what it has read. If a map changes, you
      have to trust it again.
    </p>
    {#each maps as { map, trusted, powers }, index (index)}
      <ul class="card list" aria-label={map}>
        <li class="row"><strong class="grow"><Text text={map} /></strong>{#if trusted}<span class="tag good">Trusted</span>{/if}</li>
        {#each powers as power, index (index)}<li class="mono wrap-anywhere"><Text text={power} /></li>{/each}
      </ul>
    {/each}
    {#snippet footer()}
      <button onclick={() => (reviewed = undefined)}>Cancel</button>
      <button class="primary" onclick={() => set(project, maps.map((map) => map.fingerprint))}>Trust</button>
    {/snippet}
  </Dialog>
{/if}
