<script lang="ts">
  import type { Response } from "../../lib/types";
  import { VERDICT_NAMES } from "../../lib/words";

  let { of, value = $bindable() }: { of: string; value: Response } = $props();
</script>

<select aria-label="Response: {of}" bind:value>
  {#each ["nudge", "ask", "stop"] as const as response (response)}<option value={response}>{VERDICT_NAMES[response]}</option>{/each}
</select>

<style>
  select { flex: none; }
</style>
