<script lang="ts">
  import { agentName, VERDICT_NAMES, VERDICTS } from "../../lib/words";
  import { follow } from "../lib/live.svelte";
  import { server } from "../lib/server";

  type Filter = Record<"search" | "verdict" | "agent" | "rule", string>;
  let { filter, seen, onchange }: { filter: Filter; seen: string[]; onchange: (change: Partial<Filter>) => void } = $props();

  const TYPING_PAUSE = 250;
  const maps = follow(["rules"], server.maps);
  const machines = follow([], server.agents);
  let timer: ReturnType<typeof setTimeout>;

  const agents = $derived([...new Set([...(machines.value?.agents.map(({ agent }) => agent ?? "") ?? []), ...seen, filter.agent])].filter(Boolean).sort());
  const rules = $derived(
    [...new Set([...(maps.value?.maps.flatMap((map) => map.rules.map((rule) => `${map.id}/${rule.id}`)) ?? []), filter.rule])].filter(Boolean),
  );
  const search = $derived(filter.search);

  function type(text: string) {
    clearTimeout(timer);
    timer = setTimeout(() => onchange({ search: text }), TYPING_PAUSE);
  }
  $effect(() => () => clearTimeout(timer));
</script>

{#snippet choice(key: keyof Filter, label: string, options: string[][])}
  <select aria-label={label} value={filter[key]} onchange={(event) => onchange({ [key]: event.currentTarget.value })}>
    <option value="">Any {key}</option>
    {#each options as [value, name] (value)}<option {value}>{name}</option>{/each}
  </select>
{/snippet}

<div class="row wrap" role="search">
  <input type="search" aria-label="Search" placeholder="Search" value={search} oninput={(event) => type(event.currentTarget.value)} />
  {@render choice("verdict", "Verdict", VERDICTS.map((verdict) => [verdict, VERDICT_NAMES[verdict]]))}
  {@render choice("agent", "Agent", agents.map((agent) => [agent, agentName(agent)]))}
  {@render choice("rule", "Rule", rules.map((rule) => [rule, rule]))}
</div>

<style>
  input { flex: 2 1 0; }
  select { flex: 1 1 0; width: 0; }

  @media (max-width: 759px) { div > * { flex: 1 1 40%; width: 0; } }
</style>
