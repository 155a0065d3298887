<script lang="ts">
  import Setting from "../../components/Setting.svelte";
  import { app } from "../../lib/app.svelte";
  import type { UndoneFile, UndoReport } from "../../lib/types";

  let { report }: { report: UndoReport } = $props();

  function what(file: UndoneFile): string {
    if (file.outcome === "left_alone") return `Left alone: ${file.why}`;
    return {
      restored: "Back exactly as it was.",
      deleted: "Removed. It had only Handrail’s entries.",
      entries_removed: "Handrail’s entries are out. Your other changes stay.",
      already_clean: "Nothing of Handrail’s was left in it.",
    }[file.outcome];
  }
</script>

<div class="card list">
  {#each report.files as file (file.file)}
    <Setting as="div" title={app.short(file.file)} text={what(file)}>
      {#if file.outcome === "left_alone"}<span class="tag bad">Not undone</span>{:else}<span class="tag good">Undone</span>{/if}
    </Setting>
  {:else}
    <p class="quiet">Handrail was not in any agent’s files.</p>
  {/each}
</div>
{#if report.restart.length > 0}<p class="quiet">{report.restart.join(" ")}</p>{/if}
