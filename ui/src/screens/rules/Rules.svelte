<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Empty from "../../components/Empty.svelte";
  import Icon from "../../components/Icon.svelte";
  import Page from "../../components/Page.svelte";
  import Segments from "../../components/Segments.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { BookMap, Check, Rulebook } from "../../lib/types";
  import Import from "../policies/Import.svelte";
  import { importing } from "../policies/importing.svelte";
  import Learning from "../policies/Learning.svelte";
  import BuiltIn from "./BuiltIn.svelte";
  import Editing from "./Editing.svelte";
  import { DEFAULT_FILE, formFrom } from "./forms";
  import MapCard from "./MapCard.svelte";
  import NewMap from "./NewMap.svelte";
  import Tools from "./Tools.svelte";
  import TryIt from "./TryIt.svelte";
  import Trust from "./Trust.svelte";
  import { work } from "./work.svelte";

  const TABS: [string, string][] = [["own", "Your maps"], ["learning", "On trial"], ["shipped", "Built-in"], ["tools", "Tools"], ["try", "Try it"]];
  const book = new Loaded<Rulebook>();
  const opening = new Task();
  let tab = $state("own");
  let search = $state("");
  let isNaming = $state(false);

  const projects = $derived(JSON.stringify([...new Set([...(app.facets.value?.projects ?? []), ...importing.projects])]));
  const reload = () => book.load(invoke("rules_list", { projects: JSON.parse(projects) }));
  // The hub also says when the team's maps have changed.
  $effect(() => void (app.inbox.value, reload()));
  $effect(() => work.remember());
  $effect(() => {
    const seed = app.ruleSeed;
    if (seed) untrack(() => work.isUnsaved || startFrom(seed));
  });

  function startFrom(check: Check) {
    opening.run(() => work.addRule(DEFAULT_FILE, { form: formFrom(check, (path) => app.short(path)), example: check.action }));
    app.ruleSeed = undefined;
  }

  async function close() {
    await reload();
    [work.open, tab] = [undefined, "own"];
  }

  const words = $derived(tab === "own" || tab === "shipped" ? search.toLowerCase().split(/\s+/).filter(Boolean) : []);
  function found(maps: BookMap[]): BookMap[] {
    const fits = (...texts: string[]) => words.every((word) => texts.join(" ").toLowerCase().includes(word));
    const narrowed = maps.map((map) => ({ ...map, rules: map.rules.filter((rule) => fits(map.name, rule.id, rule.text)) }));
    return narrowed.filter((map) => map.rules.length > 0 || fits(map.name));
  }
</script>

<!-- A map may have been changed in another program meanwhile. -->
<svelte:window onfocus={reload} />

{#if work.open && book.value}
  {#key work.open}<Editing bind:open={work.open} book={book.value} onclose={close} />{/key}
{:else if importing.isOpen}
  <Import projects={JSON.parse(projects)} onimported={(hasActive) => ((tab = hasActive ? "own" : "learning"), reload())} />
{:else}
  <Page title="Rules">
    {#snippet actions()}
      <button onclick={() => (importing.isOpen = true)}>Import</button>
      <button disabled={!book.value} onclick={() => (isNaming = true)}>New map</button>
      <button class="primary" disabled={!book.value} onclick={() => opening.run(() => work.addRule(DEFAULT_FILE))}>
        <Icon name="plus" size={15} />New rule
      </button>
    {/snippet}

    <div class="row">
      <Segments label="Show" options={TABS} bind:value={tab} />
      <span class="grow"></span>
      {#if tab === "own" || tab === "shipped"}<input type="search" aria-label="Search rules" placeholder="Search all rules" bind:value={search} />{/if}
    </div>
    <Banner text={book.error ?? opening.error} />
    {#each book.value?.faults ?? [] as text, index (index)}<Banner {text} />{/each}

    {#if tab === "tools"}
      <Tools />
    {:else if tab === "learning"}
      <Learning projects={JSON.parse(projects)} onchange={reload} />
    {:else if tab === "try"}
      <TryIt />
    {:else if book.value}
      {const shows = (name: string) => words.length > 0 || tab === name}
      {const own = $derived(shows("own") ? found(book.value.own) : [])}
      {const inProjects = $derived(shows("own") ? found(book.value.projects) : [])}
      {const ofTeam = $derived(shows("own") ? found(book.value.team) : [])}
      {const shipped = $derived(shows("shipped") ? found(book.value.shipped) : [])}
      {#each ofTeam as map, index (index)}<MapCard {map} source="team" onchange={reload} />{/each}
      {#each own as map (map.place)}<MapCard {map} source="user" onchange={reload} />{/each}
      {#if words.length > 0 && ofTeam.length + own.length + inProjects.length + shipped.length === 0}
        <Empty icon="search" title="Nothing matches" text="A search looks at what each rule says, its id and its map’s name.">
          <button onclick={() => (search = "")}>Clear search</button>
        </Empty>
      {:else if words.length === 0 && tab === "own" && own.length + ofTeam.length + inProjects.length === 0}
        <Empty
          icon="rules"
          title="No rules of your own yet"
          text="The built-in rules already guard against the worst. Bring in your CLAUDE.md or AGENTS.md, or write a rule in one sentence."
        >
          <div class="row">
            <button onclick={() => (importing.isOpen = true)}>Import your instructions</button>
            <button onclick={() => (isNaming = true)}>See the starters</button>
          </div>
        </Empty>
      {/if}
      {#if inProjects.length > 0}<Trust projects={[...new Set(book.value.projects.map((map) => map.place))]} />{/if}
      {#each inProjects as map, index (index)}<MapCard {map} source="project" onchange={reload} />{/each}
      <BuiltIn maps={shipped} onchange={reload} />
    {/if}
  </Page>
{/if}

{#if isNaming && book.value}
  <NewMap starters={book.value.starters} onclose={() => (isNaming = false)} oncreated={() => ((search = ""), close())} />
{/if}
{#if app.ruleSeed && work.isUnsaved}
  {const seed = $derived(app.ruleSeed)}
  <Confirm
    title="Discard your changes?"
    text="You were editing a rule or a map. Starting a new rule discards what you have not saved."
    yes="Discard"
    no="Keep editing"
    onyes={() => startFrom(seed)}
    onclose={() => (app.ruleSeed = undefined)}
  />
{/if}

<style>
  input { width: 230px; }
</style>
