<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import { app } from "../../lib/app.svelte";
  import type { ClientSurvey, ServerScan } from "../../lib/types";
  import { entries } from "../agents/entries";
  import EntryText from "../agents/EntryText.svelte";
  import NoAgents from "../agents/NoAgents.svelte";
  import ServerNote from "../scan/ServerNote.svelte";

  interface Props {
    clients: ClientSurvey[];
    /** They come in after the list, which does not wait for them. */
    scans: ServerScan[];
    picked: string[];
    onlook: () => void;
  }
  let { clients, scans, picked = $bindable(), onlook }: Props = $props();

  const pick = (id: string, on: boolean) => (picked = [...picked.filter((other) => other !== id), ...(on ? [id] : [])]);
</script>

{#each clients as client (client.id)}
  <section class="card list" aria-label={client.name}>
    <header class="row">
      <h3>{client.name}</h3>
      {#if !client.tried}<span class="tag">Untried</span>{/if}
    </header>
    {#each client.problems as { file, message }, index (index)}<div><Banner text="{app.short(file)}: {message}" /></div>{/each}
    {#each entries(client) as entry (entry.id)}
      {const isOn = $derived(entry.managed || entry.standing === "guarded" || entry.standing === "switched_off")}
      {const scan = $derived(scans.find(({ id }) => id === entry.id))}
      <label class="row">
        <input
          type="checkbox"
          checked={isOn || picked.includes(entry.id)}
          disabled={isOn || entry.standing === "impossible"}
          onchange={({ currentTarget }) => pick(entry.id, currentTarget.checked)}
        />
        <EntryText {entry}>{#if scan}<ServerNote {scan} />{/if}</EntryText>
      </label>
    {:else}
      <p class="quiet">It has no MCP servers to guard.</p>
    {/each}
  </section>
{:else}
  <NoAgents {onlook} />
{/each}
