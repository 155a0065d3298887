<script lang="ts">
  import { onMount } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import { invoke } from "../../lib/api";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { CheckpointStore } from "../../lib/types";
  import { count } from "../../lib/words";

  const store = new Loaded<CheckpointStore>();
  const saving = new Task();
  let isDeleting = $state(false);
  const reload = () => store.load(invoke("checkpoints"));
  onMount(reload);
</script>

<Banner text={store.error ?? saving.error} />
{#if store.value}
  {const { enabled, keep_days, is_empty, size, ceiling } = $derived(store.value)}
  <section class="card list" aria-label="Checkpoints">
    <Setting title="Save files before an agent changes them" text="The copies stay on this computer for {count(keep_days, 'day')}, and take at most {ceiling}.">
      <Switch on={enabled} onchange={(on) => saving.run(() => invoke("checkpoints_set", { on }).finally(reload))} />
    </Setting>
    {#if !is_empty}
      <Setting as="div" title="Checkpoints" text="They take {size} now.">
        <button class="danger" aria-label="Delete the checkpoints" onclick={() => (isDeleting = true)}>Delete…</button>
      </Setting>
    {/if}
  </section>
{/if}
{#if isDeleting}
  <Confirm
    title="Delete every checkpoint?"
    text="Nothing that agents have done so far can then be rewound. Your files stay as they are."
    yes="Delete"
    onyes={() => invoke("checkpoints_delete").finally(reload)}
    onclose={() => (isDeleting = false)}
  />
{/if}
