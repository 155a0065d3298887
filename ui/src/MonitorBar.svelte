<!-- Above every screen for as long as monitor mode is on anywhere. -->
<script lang="ts">
  import Icon from "./components/Icon.svelte";
  import Text from "./components/Text.svelte";
  import { app } from "./lib/app.svelte";
  import { describe } from "./lib/loading.svelte";

  const inSettings = $derived(Object.entries(app.modes.servers).filter(([, modes]) => modes.settings.monitor).map(([name]) => name));

  async function turnOff() {
    try {
      for (const server of [...(app.modes.monitor ? [null] : []), ...inSettings]) await app.setMode(server, "monitor", false);
    } catch (error) {
      app.say(describe(error));
    }
  }
</script>

{#if app.monitored}
  <div class="row bar" role="status">
    <Icon name="monitor" />
    <p class="grow wrap-anywhere"><strong>Monitor mode is on for <Text text={app.monitored} />.</strong> Your rules stop nothing there.</p>
    {#if app.modes.monitor || inSettings.length > 0}
      <button onclick={turnOff}>Turn it off</button>
    {:else}
      <span class="small">Set by <code>--monitor</code></span>
    {/if}
  </div>
{/if}

<style>
  .bar { flex: none; gap: 10px; min-height: 44px; padding: 6px 28px; background: var(--text); color: var(--page); }
  button { color: var(--text); }
</style>
