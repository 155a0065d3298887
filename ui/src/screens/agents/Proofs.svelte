<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Setting from "../../components/Setting.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { HookProof } from "../../lib/types";
  import { sentence } from "../../lib/words";

  let { proofs = $bindable() }: { proofs: HookProof[] } = $props();

  const retesting = new Task();
  const isWaiting = $derived(proofs.some((proof) => proof.step_left));

  // A step is done when the agent's settings change, or when its first call is journaled.
  $effect(() => {
    void [app.trouble, app.indexed];
    if (!isWaiting) return;
    let isCurrent = true;
    untrack(() => retesting.run(() => invoke("agents_prove").then((latest) => isCurrent && (proofs = latest))));
    return () => (isCurrent = false);
  });

  function result({ failure, step_left, milliseconds }: HookProof) {
    if (failure) return { tone: "bad", label: "Failed", text: sentence(failure) };
    if (step_left) return { tone: "waits", label: "One step left", text: sentence(step_left) };
    return { tone: "good", label: "Passed", text: `Its hook stopped a test call in ${Math.ceil(milliseconds)} ms. Nothing was run.` };
  }
</script>

<Banner text={retesting.error} />
<div class="card list">
  {#each proofs as proof, index (index)}
    {const { tone, label, text } = $derived(result(proof))}
    <Setting as="div" title={proof.name} {text}><span class="tag {tone}">{label}</span></Setting>
  {:else}
    <p class="quiet">There are no hooks to test.</p>
  {/each}
</div>
