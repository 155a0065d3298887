<!-- What the model takes a tool for. It counts once the person confirms it. -->
<script lang="ts">
  import { onMount } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { SeenTool, ToolKind, ToolProposal } from "../../lib/types";

  let { tool, onsaved, onclose }: { tool: SeenTool; onsaved: () => Promise<void>; onclose: () => void } = $props();

  const proposal = new Loaded<ToolProposal>();
  const saving = new Task();
  onMount(() => void proposal.load(invoke("policies_propose_tool", { server: tool.app, tool: tool.tool })));

  const confirm = (kind: ToolKind) =>
    saving.run(async () => {
      await invoke("rules_change", { setting: { setting: "tool", app: tool.app, tool: tool.tool, kind } });
      app.say("Saved. It is active now.");
      await onsaved();
      onclose();
    });
</script>

<Dialog narrow title={tool.tool} {onclose}>
  {#if proposal.value}
    <p class="wrap-anywhere"><strong>The model says that it {proposal.value.kind}s.</strong> <Text text={proposal.value.reason} /></p>
    <p class="quiet small">
      It relied on the server’s own description, which may be wrong.
      {#if proposal.value.kind === "read"}A tool that reads skips the rules about writes.{/if}
    </p>
  {:else if !proposal.error}
    <p class="quiet" role="status">Asking the model…</p>
  {/if}
  <Banner text={proposal.error ?? saving.error} />
  {#snippet footer()}
    <button onclick={onclose}>Cancel</button>
    {#if proposal.value}
      {const { kind } = $derived(proposal.value)}
      <button class="primary" disabled={saving.busy} onclick={() => confirm(kind)}>Treat it as a {kind}</button>
    {/if}
  {/snippet}
</Dialog>
