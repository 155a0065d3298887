<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import { invoke } from "../../lib/api";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { ServicesPage } from "../../lib/types";
  import { count, when } from "../../lib/words";
  import ImportServices from "./ImportServices.svelte";
  import ServiceRow from "./ServiceRow.svelte";
  import SyncServices from "./SyncServices.svelte";

  /** It rises with each payment, which can move a score. */
  let { changes }: { changes: number } = $props();

  const PAGE_SIZE = 50;
  const page = new Loaded<ServicesPage>();
  const switching = new Task();
  let category = $state<string | null>(null);
  let query = $state("");
  let limit = $state(PAGE_SIZE);
  let dialog = $state<"import" | "sync">();

  const reload = () => page.load(invoke("routes_list", { category, query, limit }));
  $effect(() => {
    void changes;
    reload();
  });

  function closeChanged() {
    // An import that replaces can take the chosen category away.
    [dialog, category] = [undefined, null];
    reload();
  }
</script>

<svelte:window onfocus={reload} />

<div class="row wrap">
  <input class="grow" type="search" aria-label="Find a service" placeholder="Find a service" bind:value={query} />
  <select aria-label="Category" bind:value={category}>
    <option value={null}>All categories</option>
    {#each page.value?.categories.filter((it) => it.services > 0) ?? [] as { name, services } (name)}
      <option value={name}>{name} ({services})</option>
    {/each}
  </select>
  <button onclick={() => (dialog = "import")}>Import…</button>
  <button onclick={() => (dialog = "sync")}>Sync…</button>
</div>
<Banner text={page.error ?? switching.error} />

{#if page.value}
  {const { services, total, synced, telemetry } = $derived(page.value)}
  <div class="card list">
    <Setting
      title="Telemetry"
      text="Scores learn from the host, decision, amount, latency and outcome of payments, never from their contents. The data stays on this machine, and has {count(telemetry.events, 'event')}."
    >
      <Switch on={telemetry.enabled} onchange={(on) => switching.run(() => invoke("routes_telemetry", { on }).then(reload))} />
    </Setting>
  </div>
  {#if services.length > 0}
    <ul class="card list">
      {#each services as service (service.id)}<ServiceRow {service} onprobed={reload} />{/each}
    </ul>
    <div class="row">
      <p class="grow quiet small wrap-anywhere">
        {services.length} of {count(total, "service")}.
        {#if synced}Last synced {when(synced.time)}, from {synced.facilitator}.{/if}
      </p>
      {#if total > services.length}<button onclick={() => (limit += PAGE_SIZE)}>Show more</button>{/if}
    </div>
  {:else}
    <Empty icon="search" title="No service matches" text="Import a list of your own, or sync with a Bazaar to find more." />
  {/if}
{/if}

{#if dialog === "import"}
  <ImportServices onclose={closeChanged} />
{:else if dialog === "sync"}
  <SyncServices onclose={closeChanged} />
{/if}
