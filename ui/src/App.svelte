<script lang="ts">
  import { onMount } from "svelte";

  import Banner from "./components/Banner.svelte";
  import Toast from "./components/Toast.svelte";
  import { on } from "./lib/api";
  import { app } from "./lib/app.svelte";
  import { features } from "./lib/features.svelte";
  import { Task } from "./lib/loading.svelte";
  import { theme } from "./lib/theme.svelte";
  import MonitorBar from "./MonitorBar.svelte";
  import Activity from "./screens/activity/Activity.svelte";
  import { wrong } from "./screens/activity/wrong.svelte";
  import FixRule from "./screens/activity/FixRule.svelte";
  import Agents from "./screens/agents/Agents.svelte";
  import Home from "./screens/home/Home.svelte";
  import Inbox from "./screens/inbox/Inbox.svelte";
  import More from "./screens/more/More.svelte";
  import Plan from "./screens/plan/Plan.svelte";
  import Review from "./screens/review/Review.svelte";
  import Rules from "./screens/rules/Rules.svelte";
  import Scan from "./screens/scan/Scan.svelte";
  import RewindDialog from "./screens/sessions/RewindDialog.svelte";
  import { rewinding } from "./screens/sessions/rewinding.svelte";
  import Sessions from "./screens/sessions/Sessions.svelte";
  import Settings from "./screens/Settings.svelte";
  import Setup from "./screens/setup/Setup.svelte";
  import Spend from "./screens/spend/Spend.svelte";
  import Sidebar from "./Sidebar.svelte";

  const SCREENS = {
    home: Home,
    more: More,
    inbox: Inbox,
    plan: Plan,
    review: Review,
    activity: Activity,
    sessions: Sessions,
    rules: Rules,
    agents: Agents,
    spend: Spend,
    scan: Scan,
    settings: Settings,
  };
  const starting = new Task();

  const listen = () => [on("spend", () => features.lookForPayments()), on("lost", () => rewinding.changes++)];
  onMount(() => starting.run(() => Promise.all([app.start(), ...listen(), features.lookForPayments()])));
  $effect.pre(() => theme.apply());
  $effect(() => void (app.place && app.loadDocuments()));
</script>

<!-- Instructions are edited in another program. -->
<svelte:window onfocus={() => app.loadDocuments()} />

<Banner text={starting.error} />
{#if app.place === "setup"}
  <Setup />
{:else if app.place}
  {const Screen = $derived(SCREENS[app.place])}
  <div class="frame">
    <Sidebar />
    <div class="grow column">
      <MonitorBar />
      {#key app.place}<main><Screen /></main>{/key}
    </div>
  </div>
{/if}
{#if wrong.check}<FixRule id={wrong.check} onclose={() => (wrong.check = undefined)} />{/if}
{#if rewinding.shown}<RewindDialog wanted={rewinding.shown} />{/if}
<Toast />

<style>
  .frame { display: flex; height: 100vh; }
  .column { display: flex; flex-direction: column; }
  /* Hidden labels and inputs are placed within it. Otherwise focusing one would scroll the whole window. */
  main { position: relative; flex: 1; min-height: 0; overflow-y: auto; }
</style>
