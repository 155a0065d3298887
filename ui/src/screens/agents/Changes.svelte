<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Diff from "../../components/Diff.svelte";
  import { app } from "../../lib/app.svelte";
  import { readUnified } from "../../lib/diff";
  import type { SetupPlan } from "../../lib/types";

  let { plan }: { plan: SetupPlan } = $props();
</script>

{#each plan.problems as { file, message }, index (index)}<Banner text="{app.short(file)} will be left alone: {message}" />{/each}
{#each plan.changes as { file, created, diff } (file)}
  <Diff title="{app.short(file)}{created ? ' (new)' : ''}" lines={readUnified(diff)} />
{:else}
  <p class="quiet">No agent’s file needs to change.</p>
{/each}
