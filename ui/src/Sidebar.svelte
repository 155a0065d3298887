<script lang="ts">
  import logo from "../../icons/icon.svg";
  import Icon from "./components/Icon.svelte";
  import { app, type Place } from "./lib/app.svelte";
  import { type Feature, features } from "./lib/features.svelte";
  import { overall } from "./screens/home/overall";
  import { need } from "./screens/team/link";

  const PLACES: [Exclude<Place, "setup">, string][] = [
    ["home", "Home"],
    ["inbox", "Inbox"],
    ["activity", "Activity"],
    ["sessions", "Sessions"],
    ["rules", "Rules"],
    ["agents", "Agents"],
  ];
  const FEATURES: [Feature, string][] = [["plan", "Plan"], ["review", "Review"], ["spend", "Spend"], ["scan", "Scan"]];
  const LAST: [Exclude<Place, "setup">, string][] = [["more", "More"], ["settings", "Settings"]];

  const places = $derived([...PLACES, ...FEATURES.filter(([place]) => place === app.place || features.isInUse(place)), ...LAST]);
  const { open, missed, reviews, planned, offers, documents } = $derived(app.waiting);
  const waiting = $derived(open + reviews + planned);
  const suggested = $derived(offers + documents);
  const teamNeed = $derived(need(app.inbox.value?.link));
  const [tone, status] = $derived(overall());

  function go(place: Place) {
    // What was just said is about the screen that is left.
    app.say("");
    app.place = place;
  }

  function jump(event: KeyboardEvent) {
    const place = places[Number(event.key) - 1];
    if (place && (event.ctrlKey || event.metaKey) && !document.querySelector("dialog[open]")) go(place[0]);
  }
</script>

<svelte:window onkeydown={jump} />

<nav aria-label="Screens">
  <div class="row brand"><img src={logo} alt="" width="26" height="26" /> Handrail</div>
  {#each places as [place, name] (place)}
    <button class="plain" aria-current={app.place === place ? "page" : undefined} onclick={() => go(place)}>
      <Icon name={place === "more" ? "discover" : place} />
      <span class="grow">{name}</span>
      {#if place === "inbox"}
        <span class="row counts">
          {#if suggested > 0}<span class="tag" title="Suggested changes">{suggested}<span class="for-readers"> suggested</span></span>{/if}
          {#if missed > 0}<span class="tag waits" title="Missed asks">{missed}<span class="for-readers"> missed</span></span>{/if}
          {#if waiting > 0}<span class="waiting">{waiting}<span class="for-readers"> waiting</span></span>{/if}
        </span>
      {/if}
      {#if app.trouble.some((trouble) => trouble.screen === place) || (teamNeed && place === "settings")}
        <span class="trouble" role="img" aria-label="needs attention"><Icon name="warning" size={15} /></span>
      {/if}
    </button>
  {/each}
  <p class="row quiet small" role="status"><span class="dot" style:background="var(--{tone})"></span>{status}</p>
  <span class="for-readers" role="status">{open > 0 ? `Asks waiting: ${open}` : ""}</span>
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
  .counts { gap: 3px; }
  .counts .tag { padding-inline: 6px; }
  .trouble { display: flex; color: var(--stop); }
  p { margin-top: auto; padding: 0 10px; }
  .dot { width: 8px; height: 8px; border-radius: 50%; }
</style>
