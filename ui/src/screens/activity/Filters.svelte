<script lang="ts">
  import { app } from "../../lib/app.svelte";
  import type { ActivityFilter } from "../../lib/types";
  import { VERDICT_NAMES, VERDICTS } from "../../lib/words";

  let { filter = $bindable() }: { filter: ActivityFilter } = $props();

  const facets = $derived(app.facets.value);
</script>

<div class="row" role="search">
  <input type="search" aria-label="Search" placeholder="Search" bind:value={filter.search} />
  <select aria-label="Verdict" bind:value={filter.verdict}>
    <option value={null}>Any verdict</option>
    {#each VERDICTS as verdict (verdict)}<option value={verdict}>{VERDICT_NAMES[verdict]}</option>{/each}
  </select>
  <select aria-label="Agent" bind:value={filter.agent}>
    <option value={null}>Any agent</option>
    {#each facets?.agents ?? [] as agent (agent)}<option value={agent}>{app.agentName(agent)}</option>{/each}
  </select>
  <select aria-label="Project" bind:value={filter.project}>
    <option value={null}>Any project</option>
    {#each facets?.projects ?? [] as project (project)}<option value={project}>{app.short(project)}</option>{/each}
  </select>
  <select aria-label="Rule" bind:value={filter.rule}>
    <option value={null}>Any rule</option>
    {#each facets?.rules ?? [] as { rule } (rule)}<option value={rule}>{rule}</option>{/each}
  </select>
</div>

<style>
  input { flex: 2 1 0; }
  select { flex: 1 1 0; width: 0; }
</style>
