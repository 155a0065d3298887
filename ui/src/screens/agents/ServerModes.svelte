<!-- Dry run, approve and monitor, for each server by the name that its guards go by. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import Text from "../../components/Text.svelte";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { Mode, Survey } from "../../lib/types";

  let { survey }: { survey: Survey } = $props();

  const MODES: [Mode, string, string][] = [
    ["dry_run", "Dry run", "Writes go to Plan"],
    ["approve", "Approve", "Every write asks"],
    ["monitor", "Monitor", "Rules only record"],
  ];
  const saving = new Task();
  const set = (server: string | null, mode: Mode, on: boolean) => saving.run(() => app.setMode(server, mode, on));

  const switched = $derived(new Map(Object.entries(app.modes.servers)));
  const names = $derived.by(() => {
    const guarded = survey.clients.flatMap((client) => client.servers).filter((server) => server.state === "guarded" || server.is_proxy);
    return [...new Set([...guarded.map((server) => server.name.toLowerCase()), ...switched.keys()])].sort();
  });
</script>

<section class="card list" aria-label="Modes">
  <header>
    <h2>Modes</h2>
    <p class="quiet small">A change applies from the next call, in every agent.</p>
  </header>
  {#if saving.error}<div><Banner text={saving.error} /></div>{/if}
  {#if names.length > 0}
    <div class="row small" aria-hidden="true">
      <span class="grow quiet">Server</span>
      {#each MODES as [mode, title, text] (mode)}<span class="cell"><strong>{title}</strong><span class="quiet">{text}</span></span>{/each}
    </div>
  {/if}
  {#each names as name (name)}
    {const modes = $derived(switched.get(name))}
    <div class="row">
      <strong class="grow wrap-anywhere"><Text text={name} /></strong>
      {#each MODES as [mode, title] (mode)}
        <span class="cell">
          {#if modes?.flags[mode] && !modes.settings[mode]}
            <span class="tag" title="Take the flag out of the server’s command to turn it off">On, by a flag</span>
          {:else}
            <Switch label="{title} for {name}" on={modes?.settings[mode] ?? false} onchange={(on) => set(name, mode, on)} />
          {/if}
        </span>
      {/each}
    </div>
  {/each}
  <Setting
    title="Monitor everything"
    text="Commands, edits and tool calls all run, and Activity shows what the rules would have done. Self-protection, team rules and spending limits stay on."
  >
    <span class={names.length > 0 ? "cell" : "row"}><Switch on={app.modes.monitor} onchange={(on) => set(null, "monitor", on)} /></span>
  </Setting>
</section>

<style>
  .cell { display: flex; flex: none; flex-direction: column; align-items: center; width: 112px; text-align: center; }
</style>
