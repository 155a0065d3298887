<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import { app } from "../../lib/app.svelte";
  import type { ClientSurvey, SetupChoices } from "../../lib/types";
  import { when } from "../../lib/words";
  import { choose, entries, needsRepair, statusOf } from "./entries";
  import EntryText from "./EntryText.svelte";

  interface Props {
    client: ClientSurvey;
    busy: boolean;
    onpropose: (choices: Partial<SetupChoices>) => void;
    onapply: (choices: Partial<SetupChoices>) => void;
  }
  let { client, busy, onpropose, onapply }: Props = $props();

  const all = $derived(entries(client));
  const drifted = $derived(all.filter(needsRepair));
  const [tone, status] = $derived(statusOf(client));
</script>

<section class="card list" aria-label={client.name}>
  <header class="row">
    <h2>{client.name}</h2>
    <span class="tag {tone}">{status}</span>
    {#if !client.tried}<span class="tag" title="Set up by this agent’s documentation, but not tested with the real agent">Untried</span>{/if}
    <span class="grow quiet small seen">{client.last_seen ? `Last seen ${when(client.last_seen)}` : "Not seen yet"}</span>
    {#if drifted.length > 0}<button class="primary" disabled={busy} onclick={() => onpropose(choose(drifted))}>Repair</button>{/if}
  </header>
  {#each client.problems as { file, message }, index (index)}<div><Banner text="{app.short(file)}: {message}" /></div>{/each}
  {#each all as entry (entry.id)}
    <label class="row">
      <EntryText {entry} />
      {#if entry.standing !== "impossible" && !entry.managed}
        <Switch on={entry.standing !== "off"} onchange={(on) => onpropose(on ? choose([entry]) : { remove: [entry.id] })} />
      {/if}
    </label>
  {:else}
    <p class="quiet">It has no MCP servers to guard.</p>
  {/each}
  {#if client.hooks.some((hook) => ["on", "outdated", "at_risk"].includes(hook.state))}
    <Setting title="Ask in the agent’s own prompt" text="One prompt and no notification. Where the agent has no prompt, the ask is refused.">
      <Switch on={client.ask_wait === 0} onchange={(on) => onapply({ agent_ask_wait: { [client.id]: on ? 0 : null } })} />
    </Setting>
  {/if}
</section>

<style>
  .seen { text-align: right; }
</style>
