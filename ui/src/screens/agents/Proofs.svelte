<script lang="ts">
  import Setting from "../../components/Setting.svelte";
  import type { HookProof } from "../../lib/types";
  import { sentence } from "../../lib/words";

  let { proofs }: { proofs: HookProof[] } = $props();
</script>

<div class="card list">
  {#each proofs as { name, failure, milliseconds }, index (index)}
    <Setting as="div" title={name} text={failure ? sentence(failure) : `Its hook stopped a test call in ${Math.ceil(milliseconds)} ms. Nothing was run.`}>
      <span class="tag {failure ? 'bad' : 'good'}">{failure ? "Failed" : "Passed"}</span>
    </Setting>
  {:else}
    <p class="quiet">There are no hooks to test.</p>
  {/each}
</div>
