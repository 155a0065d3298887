<!-- What surrounds every page of a workspace. -->
<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../components/Banner.svelte";
  import Empty from "../components/Empty.svelte";
  import Activity from "./activity/Activity.svelte";
  import Agents from "./activity/Agents.svelte";
  import AskPage from "./asks/AskPage.svelte";
  import Asks from "./asks/Asks.svelte";
  import { watchAsks } from "./asks/watch.svelte";
  import { follow, live } from "./lib/live.svelte";
  import { route } from "./lib/route.svelte";
  import { server } from "./lib/server";
  import More from "./More.svelte";
  import Navigation from "./Navigation.svelte";
  import Offers from "./offers/Offers.svelte";
  import WebPage from "./parts/WebPage.svelte";
  import { tab } from "./parts/tab.svelte";
  import Keys from "./people/Keys.svelte";
  import Members from "./people/Members.svelte";
  import Settings from "./people/Settings.svelte";
  import Restored from "./restore/Restored.svelte";
  import Maps from "./rules/Maps.svelte";
  import MapRoutes from "./rules/MapRoutes.svelte";
  import NewMap from "./rules/NewMap.svelte";
  import Try from "./rules/Try.svelte";
  import Tools from "./tools/Tools.svelte";

  const PAGES = {
    rules: Maps,
    "new-map": NewMap,
    try: Try,
    tools: Tools,
    activity: Activity,
    agents: Agents,
    members: Members,
    keys: Keys,
    settings: Settings,
    more: More,
  };
  const asks = watchAsks();
  const offers = follow(["offers", "people"], server.offers);
  const offered = $derived(offers.value?.offers.filter((offer) => offer.state === "open" && offer.is_for_me).length ?? 0);
  const restore = follow(["rules"], server.restore);
  let visibility = $state(document.visibilityState);
  let main: HTMLElement;

  const [place = "asks", id] = $derived(route.parts);
  const Shown = $derived(Object.entries(PAGES).find(([name]) => name === place)?.[1]);
  /** A check opens over the list, which stays as it was. */
  const page = $derived(place === "activity" ? place : route.parts.join("/"));

  $effect(() => live.listen(visibility === "hidden"));
  $effect(() => {
    void page;
    scrollTo(0, 0);
    // A screen reader goes on from the new page, and not from the link that led there.
    if (!document.querySelector("dialog[open]")) untrack(() => main.focus({ preventScroll: true }));
  });
</script>

<svelte:document bind:visibilityState={visibility} />

<div class="frame">
  <Navigation {place} waiting={tab.waiting} {offered} />
  <main tabindex="-1" bind:this={main}>
    {#if live.isLost}<div class="lost"><Banner tone="info" text="Reconnecting. This may be out of date." /></div>{/if}
    {#if place !== "restored" && (restore.value?.evidence || restore.value?.lost.length)}
      <div class="restored">
        <Banner text="This server was restored from a backup, and has lost what came after it."><a class="button" href="/restored">See what to do</a></Banner>
      </div>
    {/if}
    {#key page}
      {#if place === "asks"}
        {#if id}<AskPage {id} />{:else}<Asks {asks} />{/if}
      {:else if place === "offers"}
        <Offers {offers} />
      {:else if place === "restored"}
        <Restored {restore} />
      {:else if place === "rules" && id}
        <MapRoutes {id} />
      {:else if Shown}
        <Shown />
      {:else}
        <WebPage title="Not found">
          <Empty icon="search" title="There is no page at this address" text="The link may be mistyped, or cut short."><a class="button" href="/asks"
            >Go to the asks</a></Empty>
        </WebPage>
      {/if}
    {/key}
  </main>
</div>

<style>
  .frame { display: flex; min-height: 100dvh; }
  main { flex: 1; min-width: 0; padding-bottom: var(--bottom-bar, 0); }
  .lost { position: sticky; z-index: 2; top: 0; background: var(--page); }
  .lost > :global(.banner), .restored > :global(.banner) { border-radius: 0; }

  @media (max-width: 759px) { .frame { flex-direction: column; } }
</style>
