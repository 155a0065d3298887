<script lang="ts">
  import logo from "../../icons/icon.svg";
  import Icon from "./components/Icon.svelte";
  import { app } from "./lib/app.svelte";
  import { offers } from "./lib/offers.svelte";
  import { when } from "./lib/words";
  import { need } from "./screens/team/link";

  const PLACES = [
    ["inbox", "Inbox"],
    ["plan", "Plan"],
    ["review", "Review"],
    ["activity", "Activity"],
    ["rules", "Rules"],
    ["agents", "Agents"],
    ["spend", "Spend"],
    ["scan", "Scan"],
    ["settings", "Settings"],
  ] as const;

  const waiting = $derived(app.inbox.value?.asks.filter((ask) => ask.state === "open" && (!ask.team?.from || ask.team.is_for_me)).length ?? 0);
  const teamNeed = $derived(need(app.inbox.value?.link));
  const [tone, status] = $derived.by(() => {
    const standing = app.inbox.value?.standing;
    if (standing?.pause?.until) return ["quiet", `Paused until ${when(standing.pause.until)}`];
    if (app.trouble.length > 0 || teamNeed) return ["stop", "Needs attention"];
    if (app.monitored) return ["quiet", app.modes.monitor ? "Only monitoring" : "Partly monitoring"];
    if (!app.isGuarding) return ["edge", "No agent is set up"];
    return ["accent", standing?.away ? "Guarding, you are away" : "Guarding"];
  });

  function jump(event: KeyboardEvent) {
    const place = PLACES[Number(event.key) - 1];
    if (place && (event.ctrlKey || event.metaKey) && !document.querySelector("dialog[open]")) app.place = place[0];
  }
</script>

<svelte:window onkeydown={jump} />

<nav aria-label="Screens">
  <div class="row brand"><img src={logo} alt="" width="26" height="26" /> Handrail</div>
  {#each PLACES as [place, name] (place)}
    <button class="plain" aria-current={app.place === place ? "page" : undefined} onclick={() => (app.place = place)}>
      <Icon name={place} />
      <span class="grow">{name}</span>
      {#if place === "inbox" && offers.all.length > 0}<span class="tag">{offers.all.length}<span class="for-readers"> suggested</span></span>{/if}
      {#if place === "inbox" && waiting > 0}<span class="waiting">{waiting}<span class="for-readers"> waiting</span></span>{/if}
      {#if place === "review" && app.reviews.value?.waiting.length}<span class="waiting">{app.reviews.value.waiting.length}<span class="for-readers">
            waiting</span></span>{/if}
      {#if place === "plan" && app.planned.value}<span class="tag">{app.planned.value}<span class="for-readers"> planned</span></span>{/if}
      {#if app.trouble.some((trouble) => trouble.screen === place) || (teamNeed && place === "settings")}
        <span class="trouble" role="img" aria-label="needs attention"><Icon name="warning" size={15} /></span>
      {/if}
    </button>
  {/each}
  <p class="row quiet small" role="status"><span class="dot" style:background="var(--{tone})"></span>{status}</p>
  <span class="for-readers" role="status">{waiting > 0 ? `Asks waiting: ${waiting}` : ""}</span>
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 2px;
    width: 196px;
    padding: 14px 10px;
    border-right: 1px solid var(--line);
    background: var(--side);
  }
  .brand { padding: 8px 8px 18px; font-size: 15px; font-weight: 650; letter-spacing: -0.01em; }
  nav button { gap: 10px; min-height: 33px; padding: 0 10px; text-align: left; }
  nav button[aria-current] { border-color: var(--line); background: var(--card); color: var(--text); }
  .waiting {
    min-width: 20px;
    padding: 0 6px;
    border-radius: 10px;
    background: var(--ask-mark);
    color: var(--on-ask-mark);
    font-size: 12px;
    font-weight: 650;
    text-align: center;
  }
  .trouble { display: flex; color: var(--stop); }
  p { margin-top: auto; padding: 0 10px; }
  .dot { width: 8px; height: 8px; border-radius: 50%; }
</style>
