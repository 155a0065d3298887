<script lang="ts">
  import Setting from "../../components/Setting.svelte";
  import { app } from "../../lib/app.svelte";
  import type { Grant } from "../../lib/types";
  import { when } from "../../lib/words";

  let { grants, onrevoke }: { grants: Grant[]; onrevoke: (id: string) => void } = $props();
</script>

{#if grants.length > 0}
  <section class="stack tight">
    <h2>Approved without asking</h2>
    <div class="card list">
      {#each grants as { id, text, project, span } (id)}
        <Setting as="div" title={text} text="In {app.short(project)}, {span.until ? `until ${when(span.until)}` : 'always'}">
          <button onclick={() => onrevoke(id)}>Revoke</button>
        </Setting>
      {/each}
    </div>
  </section>
{/if}
