<!-- How an imported document now differs from its rules. -->
<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { DocumentChange } from "../../lib/types";
  import DraftRow from "../policies/DraftRow.svelte";

  let { change }: { change: DocumentChange } = $props();

  const settling = new Task();
  const added = $state(structuredClone(untrack(() => change.added)));
  const title = $derived(`${app.short(change.document)} has changed`);

  const settle = (accept: boolean) =>
    settling.run(async () => {
      await invoke("policies_settle_change", { change: { ...change, added }, accept });
      app.say(accept ? "Your rules are updated." : "Your rules stay as they are.");
      await app.loadDocuments();
    });
</script>

<section class="card list" aria-label="{title}, for {added.map}">
  <header class="wrap-anywhere">
    <h2><Text text={title} /></h2>
    <p class="quiet small">You imported rules from it. They stay as they are until you update them.</p>
  </header>
  {#if added.rules.length > 0}<h3>Rules to add</h3>{/if}
  {#each added.rules as rule, index (index)}<DraftRow bind:rule={() => rule, (changed) => (added.rules[index] = changed)} />{/each}
  {#if change.gone.length > 0}<h3>Rules to remove, since their sentences are gone</h3>{/if}
  {#each change.gone as { id, text } (id)}<p class="wrap-anywhere"><del><Prose {text} /></del></p>{/each}
  <div class="stack tight">
    <Banner text={settling.error} />
    <div class="row">
      <span class="grow"></span>
      <button disabled={settling.busy} onclick={() => settle(false)}>Keep my rules</button>
      <button class="primary" disabled={settling.busy} onclick={() => settle(true)}>Update my rules</button>
    </div>
  </div>
</section>
