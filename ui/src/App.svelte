<script lang="ts">
  import { onMount } from "svelte";

  import Banner from "./components/Banner.svelte";
  import Toast from "./components/Toast.svelte";
  import { app } from "./lib/app.svelte";
  import { Task } from "./lib/loading.svelte";
  import { theme } from "./lib/theme.svelte";
  import MonitorBar from "./MonitorBar.svelte";
  import Activity from "./screens/activity/Activity.svelte";
  import Agents from "./screens/agents/Agents.svelte";
  import Inbox from "./screens/inbox/Inbox.svelte";
  import Plan from "./screens/plan/Plan.svelte";
  import Review from "./screens/review/Review.svelte";
  import Rules from "./screens/rules/Rules.svelte";
  import Scan from "./screens/scan/Scan.svelte";
  import Settings from "./screens/Settings.svelte";
  import Setup from "./screens/setup/Setup.svelte";
  import Spend from "./screens/spend/Spend.svelte";
  import Sidebar from "./Sidebar.svelte";

  const SCREENS = { inbox: Inbox, plan: Plan, review: Review, activity: Activity, rules: Rules, agents: Agents, spend: Spend, scan: Scan, settings: Settings };
  const starting = new Task();

  onMount(() => starting.run(() => app.start()));
  $effect.pre(() => theme.apply());
</script>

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
<Toast />

<style>
  .frame { display: flex; height: 100vh; }
  .column { display: flex; flex-direction: column; }
  main { flex: 1; min-height: 0; overflow-y: auto; }
</style>
