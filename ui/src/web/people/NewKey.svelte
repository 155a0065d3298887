<script lang="ts">
  import Choices from "../../components/Choices.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import FormDialog from "../../components/FormDialog.svelte";
  import type { KeyKind, MadeKey, NewKey } from "../../lib/types";
  import { live } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import Copy from "../parts/Copy.svelte";

  let { onclose }: { onclose: () => void } = $props();

  const KINDS: [KeyKind, string, string][] = [
    ["agent", "Agent", "Reads rules, checks and opens asks. It can never answer an ask or change anything."],
    ["personal", "Personal", "Acts as you, and can answer your asks. Keep it away from agents."],
  ];
  const key = $state<NewKey>({ name: "", kind: "agent" });
  let made = $state.raw<MadeKey>();

  async function save() {
    made = await server.makeKey(key);
    live.refresh("people");
  }
</script>

{#if made}
  <Dialog narrow title="Copy your key" {onclose}>
    <p>It is shown only this once. The server keeps just its hash.</p>
    <Copy label="Key" text={made.secret} />
    <p class="hint wrap-anywhere">In CI, set it as <code>HANDRAIL_KEY</code>, with <code>HANDRAIL_URL={location.origin}</code>.</p>
    {#snippet footer()}<button class="primary" onclick={onclose}>Done</button>{/snippet}
  </Dialog>
{:else}
  <FormDialog narrow title="New key" yes="Make key" onsave={save} onclose={() => made || onclose()}>
    <label class="field"><span>Name</span><input type="text" required placeholder="Where it is used, such as CI" bind:value={key.name} /></label>
    <Choices label="Kind" options={KINDS} bind:value={key.kind} />
  </FormDialog>
{/if}
