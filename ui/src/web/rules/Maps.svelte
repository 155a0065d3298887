<script lang="ts">
  import Empty from "../../components/Empty.svelte";
  import Icon from "../../components/Icon.svelte";
  import Text from "../../components/Text.svelte";
  import { count } from "../../lib/words";
  import { follow } from "../lib/live.svelte";
  import { link } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import WebPage from "../parts/WebPage.svelte";
  import RuleRows from "./RuleRows.svelte";

  const loaded = follow(["rules"], server.maps);
  let search = $state("");

  const words = $derived(search.toLowerCase().split(/\s+/).filter(Boolean));
  const found = $derived.by(() => {
    const fits = (...texts: (string | null)[]) => words.every((word) => texts.join(" ").toLowerCase().includes(word));
    const narrowed = loaded.value?.maps.map((map) => ({ ...map, rules: map.rules.filter((rule) => fits(map.name, rule.id, rule.text, rule.owner)) })) ?? [];
    return narrowed.filter((map) => map.rules.length > 0 || fits(map.name)).sort((a, b) => Number(!a.live && !a.drafts) - Number(!b.live && !b.drafts));
  });
</script>

<WebPage title="Rules" {loaded}>
  {#snippet actions()}
    {#if loaded.value?.maps.length}
      <a class="button" href="/try">Try an action</a>
      <a class="button primary" href="/new-map"><Icon name="plus" size={15} />New map</a>
    {/if}
  {/snippet}

  {#if loaded.value?.maps.length === 0}
    <Empty icon="rules" title="No team rules yet" text="A map contains the rules for one kind of work. Once it is live, every connected machine enforces it.">
      <a class="button primary" href="/new-map">{session.mayEdit ? "Add a map" : "Propose a map"}</a>
      <p class="hint">Maps kept in git come here with <code>handrail rules push</code>.</p>
    </Empty>
  {:else if loaded.value}
    <input type="search" aria-label="Search rules" placeholder="Search rules and owners" bind:value={search} />
    {#each found as map (map.id)}
      <section class="card list" aria-label={map.name}>
        <h2>
          <a class="line" href={link("rules", map.id)}>
            <span class="grow wrap-anywhere"><Text text={map.name} /></span>
            {#if map.drafts > 0}<span class="tag waits">{count(map.drafts, "draft")}</span>{/if}
            {#if map.live}<span class="tag good">Live</span>{:else if map.drafts === 0}<span class="tag">Not in use</span>{/if}
            <Icon name="next" />
          </a>
        </h2>
        {#if map.live}<RuleRows {map} />{/if}
      </section>
    {:else}
      <Empty icon="search" title="Nothing matches" text="A search looks at what each rule says, its id, its owner and its map’s name." />
    {/each}
  {/if}
</WebPage>
