<!-- A proposed instant check, in full. -->
<script lang="ts">
  import Text from "../../components/Text.svelte";
  import type { ProposedCheck } from "../../lib/types";

  let { check }: { check: ProposedCheck } = $props();
</script>

<div class="small wrap-anywhere">
  {#if check.violates}<p><span class="quiet">Proposed: broken if</span> <code><Text text={check.violates} /></code></p>{/if}
  {#if check.complies}<p><span class="quiet">Proposed: kept if</span> <code><Text text={check.complies} /></code></p>{/if}
</div>

<style>
  div { padding: 7px 10px; border: 1px solid var(--line); border-radius: 7px; background: var(--inset); }
</style>
