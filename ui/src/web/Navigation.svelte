<!-- A sidebar; on a phone, a heading and a bar under the thumb. -->
<script lang="ts">
  import logo from "../../../icons/icon.svg";
  import Icon, { type IconName } from "../components/Icon.svelte";
  import { session } from "./lib/session.svelte";
  import Account from "./parts/Account.svelte";
  import { FIRST, REST } from "./places";

  let { place, waiting, offered }: { place: string; waiting: number; offered: number } = $props();

  const section = $derived(["new-map", "try"].includes(place) ? "rules" : place);
  const isUnderMore = $derived(place === "more" || REST.some(([to]) => to === place));
</script>

{#snippet entry(to: string, name: string, icon: IconName, isHere: boolean, only?: string)}
  <a href="/{to}" class={only} aria-current={isHere ? "page" : undefined}>
    <Icon name={icon} />
    <span class="name">{name}</span>
    {#if to === "asks" && waiting > 0}<span class="waiting">{waiting}<span class="for-readers"> waiting</span></span>{/if}
    {#if to === "offers" && offered > 0}<span class="waiting calm">{offered}<span class="for-readers"> suggested</span></span>{/if}
  </a>
{/snippet}

<header>
  <div class="row brand"><img src={logo} alt="Handrail" width="26" height="26" /><span class="one-line">{session.me?.workspace.name}</span></div>
  <nav aria-label="Pages">
    {#each FIRST as [to, name, icon] (to)}{@render entry(to, name, icon, section === to)}{/each}
    {#each REST as [to, name, icon] (to)}{@render entry(to, name, icon, section === to, "wide-only")}{/each}
    {@render entry("more", "More", "more", isUnderMore, "more")}
  </nav>
  <div class="account wide-only"><Account /></div>
  <span class="for-readers" role="status">{waiting > 0 ? `Asks waiting: ${waiting}` : ""}</span>
</header>

<style>
  header {
    position: sticky;
    top: 0;
    display: flex;
    flex: none;
    flex-direction: column;
    width: 224px;
    height: 100dvh;
    padding: 14px 10px;
    overflow-y: auto;
    border-right: 1px solid var(--line);
    background: var(--side);
  }
  .brand { padding: 8px 8px 18px; font-size: 15px; font-weight: 650; letter-spacing: -0.01em; }
  nav { display: flex; flex-direction: column; gap: 2px; }
  a {
    position: relative;
    display: flex;
    align-items: center;
    gap: 10px;
    min-height: 34px;
    padding: 0 10px;
    border: 1px solid transparent;
    border-radius: 7px;
    color: var(--quiet);
    font-weight: 540;
    text-decoration: none;
  }
  .waiting {
    min-width: 20px;
    margin-left: auto;
    padding: 0 6px;
    border-radius: 10px;
    background: var(--ask-mark);
    color: var(--on-ask-mark);
    font-size: 12px;
    font-weight: 650;
    text-align: center;
  }
  .calm { background: var(--hover); color: var(--quiet); }
  .account { margin-top: auto; padding: 16px 2px 0 10px; }

  @media (min-width: 760px) {
    a:hover { background: var(--hover); }
    a[aria-current] { border-color: var(--line); background: var(--card); color: var(--text); }
    a.more { display: none; }
  }

  @media (max-width: 759px) {
    :global(:root:has(nav)) { --bottom-bar: calc(58px + env(safe-area-inset-bottom)); }
    header { position: static; width: auto; height: auto; padding: 0; border-right: 0; border-bottom: 1px solid var(--line); }
    .brand { padding: 9px 16px; }
    nav {
      position: fixed;
      z-index: 2;
      inset: auto 0 0;
      flex-direction: row;
      height: var(--bottom-bar);
      padding-bottom: env(safe-area-inset-bottom);
      border-top: 1px solid var(--line);
      background: var(--card);
    }
    a { flex: 1; flex-direction: column; justify-content: center; gap: 1px; font-size: 12px; outline-offset: -3px; }
    a > :global(svg) { width: 22px; height: 22px; }
    a[aria-current] { color: var(--accent); font-weight: 650; }
    .waiting { position: absolute; top: 3px; left: calc(50% + 6px); }
  }
</style>
