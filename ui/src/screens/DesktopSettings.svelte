<!-- The rows that both the end of setup and Settings show. -->
<script lang="ts">
  import { onMount } from "svelte";

  import Banner from "../components/Banner.svelte";
  import Setting from "../components/Setting.svelte";
  import Switch from "../components/Switch.svelte";
  import { invoke } from "../lib/api";
  import { app } from "../lib/app.svelte";
  import { Task } from "../lib/loading.svelte";

  const working = new Task();
  let startsAtLogin = $state(false);
  let wasSent = $state(false);

  onMount(() => working.run(async () => (startsAtLogin = (await invoke("settings")).starts_at_login)));

  function sendTest() {
    [app.tested, wasSent] = [undefined, true];
    return working.run(() => invoke("test_notification"));
  }

  const result = $derived.by(() => {
    if (!wasSent) return "See how Handrail asks, and that your answer arrives.";
    if (app.tested === "answered") return "Your answer arrived.";
    if (app.tested === "no_buttons") return "This desktop shows no notifications with buttons. The window will open for each ask instead.";
    return "Sent. Choose Deny or Approve on it. If you see none, check Do Not Disturb.";
  });
</script>

<Setting as="div" title="Notifications" text={result}>
  <span role="status">{#if wasSent && app.tested === "answered"}<span class="tag good">Working</span>{/if}</span>
  <button onclick={sendTest}>Send a test</button>
</Setting>
<Setting title="Start at login" text="Rules apply even when Handrail is closed, but then it cannot ask you.">
  <Switch on={startsAtLogin} onchange={(on) => working.run(() => invoke("settings_start_at_login", { on }).then(() => (startsAtLogin = on)))} />
</Setting>
{#if working.error}<div><Banner text={working.error} /></div>{/if}
