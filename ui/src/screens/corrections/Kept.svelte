<script lang="ts">
  import ActionView from "../../components/ActionView.svelte";
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { Correction, CorrectionImage } from "../../lib/types";
  import { agentName, baseName, count, when } from "../../lib/words";

  let { kept, onchange, onclose }: { kept: Correction[]; onchange: () => Promise<void>; onclose: () => void } = $props();

  const forgetting = new Task();
  let forgetsAll = $state(false);
  let opened = $state<Record<string, boolean>>({});

  const forget = (id: string | null) => invoke("corrections_forget", { id }).finally(onchange);

  function imageWords({ source, problem, properties, copy }: CorrectionImage): string {
    const seen = problem ? `The image was not described: ${problem}.` : `The image shows: ${properties.join("; ")}.`;
    return source ? "The image is being described." : seen + (copy ? ` It is kept as ${app.short(copy)}` : "");
  }
</script>

{#if forgetsAll}
  <Confirm
    title="Forget {count(kept.length, 'correction')}?"
    text="They are deleted from this computer and from your team’s server, along with their open offers. Rules that you accepted stay."
    yes="Forget all"
    onyes={() => forget(null)}
    onclose={() => (forgetsAll = false)}
  />
{:else}
  <Dialog title="Your corrections" {onclose}>
    <Banner text={forgetting.error} />
    {#each kept.toReversed() as { id, words, agent, project, time, action, image, offer, shared } (id)}
      <article class="card padded stack tight">
        <div class="row top">
          <strong class="grow wrap-anywhere"><Text text={words} /></strong>
          <button disabled={forgetting.busy} onclick={() => forgetting.run(() => forget(id))}>Forget</button>
        </div>
        <div class="row wrap">
          <span class="quiet small"><Text text="{agentName(agent)} in {baseName(project)}, {when(time)}" /></span>
          <span class={["tag", { good: offer }]}>{offer ? "Offered as a rule" : "Precedent for the judge"}</span>
          {#if shared}<span class="tag">On the team’s server</span>{/if}
        </div>
        {#if image}<p class="quiet small wrap-anywhere"><Text text={imageWords(image)} /></p>{/if}
        <details bind:open={opened[id]}>
          <summary class="small">What it corrected</summary>
          {#if opened[id]}<ActionView {action} />{/if}
        </details>
      </article>
    {:else}
      <p class="quiet">There are no corrections yet. Tell an agent “no, use…” or “never…” after it has done something.</p>
    {/each}
    {#snippet footer()}
      <button class="danger" disabled={kept.length === 0} onclick={() => (forgetsAll = true)}>Forget all…</button>
      <button onclick={onclose}>Done</button>
    {/snippet}
  </Dialog>
{/if}
