<!-- What each learning rule would have done. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Empty from "../../components/Empty.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded } from "../../lib/loading.svelte";
  import type { LearningRule, LearningRules, RulePlace } from "../../lib/types";
  import { count } from "../../lib/words";
  import Detail from "../activity/Detail.svelte";
  import { importing } from "./importing.svelte";
  import LearningRow from "./LearningRow.svelte";

  let { projects, onchange }: { projects: string[]; onchange: () => Promise<void> } = $props();

  /** Counting reads the journal, so a busy agent does not start it for every action. */
  const PAUSE_MS = 1000;
  const learning = new Loaded<LearningRules>();
  let shown = $state<string>();
  let promoting = $state.raw<RulePlace[]>();
  let due: ReturnType<typeof setTimeout> | undefined;

  const reload = () => learning.load(invoke("policies_learning", { projects }));
  reload();
  $effect(() => {
    void app.indexed;
    due ??= setTimeout(() => reload().then(() => (due = undefined)), PAUSE_MS);
  });
  $effect(() => () => clearTimeout(due));

  const mapOf = ({ source, map, place }: LearningRule) => [source, map, place?.project, place?.file].join("\n");
  const rules = $derived(learning.value?.rules ?? []);
  const maps = $derived(rules.filter((rule, index) => rules.findIndex((it) => mapOf(it) === mapOf(rule)) === index));

  const changed = async () => void (await Promise.all([reload(), onchange()]));
  function promise(places: RulePlace[]) {
    // The list may have been loaded again since the places were picked.
    const isPicked = ({ project, file, id }: RulePlace) => places.some((it) => it.project === project && it.file === file && it.id === id);
    const idle = rules.filter(({ place, readiness }) => place && isPicked(place) && (readiness === "inactive" || readiness === "untrusted"));
    if (idle.length === 0) return "Each will stop, ask or nudge as its map says, from the next action.";
    const needs = idle.some((rule) => rule.waits_for_trust) ? "you trust the project" : "a judge is set up";
    const others = idle.length < places.length ? " The others will stop, ask or nudge from the next action." : "";
    return `${count(idle.length, "rule")} will stay inactive until ${needs}.${others}`;
  }
  async function promoteAll(places: RulePlace[]) {
    app.say(await invoke("policies_promote", { rules: places }));
    await changed();
  }
</script>

<svelte:window onfocus={reload} />

<Banner text={learning.error} />
{#if learning.value && rules.length === 0}
  <Empty
    icon="rules"
    title="No rule is on trial"
    text="A rule on trial records matches and blocks nothing. An imported sentence starts that way if Handrail is not sure what it means."
  >
    <button onclick={() => (importing.isOpen = true)}>Import a document</button>
  </Empty>
{:else if learning.value}
  <p class="quiet">
    These rules are on trial: they record matches and block nothing. Each is counted since it was added{
      learning.value.has_older ? `, within the newest ${count(learning.value.looked_at, "action")}` : ""
    }.
  </p>
  {#if !learning.value.has_judge && rules.some((rule) => rule.judge)}
    <Banner tone="info" text="No judge is set up, so a judged rule records only the cases that its instant check decides.">
      <button onclick={() => (app.place = "settings")}>Open Settings</button>
    </Banner>
  {/if}
{/if}

{#each maps as first (mapOf(first))}
  {const own = $derived(rules.filter((rule) => mapOf(rule) === mapOf(first)))}
  {const places = $derived(own.flatMap((rule) => (rule.learning && rule.place) || []))}
  <section class="card list" aria-label={first.map_name}>
    <header class="row">
      <div class="grow wrap-anywhere">
        <h2><Text text={first.map_name} /></h2>
        {#if first.place?.project}<p class="quiet small">In <Text text={app.short(first.place.project)} /></p>{/if}
      </div>
      {#if !first.place}<span class="tag">Team map, promoted in the team’s pages</span>{/if}
      {#if places.length > 1}<button class="plain" onclick={() => (promoting = places)}>Promote all</button>{/if}
    </header>
    {#each own as rule (rule.id)}<LearningRow {rule} onshow={(check) => (shown = check)} onchange={changed} />{/each}
  </section>
{/each}

{#if shown}<Detail id={shown} onclose={() => (shown = undefined)} />{/if}
{#if promoting}
  {const places = $derived(promoting)}
  <Confirm
    title="Promote {count(places.length, 'rule')}?"
    text={promise(places)}
    yes="Promote"
    onyes={() => promoteAll(places)}
    onclose={() => (promoting = undefined)}
  />
{/if}
