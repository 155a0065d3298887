<script lang="ts">
  import Empty from "../../components/Empty.svelte";
  import { AGENT_NAMES } from "../../lib/types";

  let { onlook }: { onlook: () => void } = $props();

  const known = Object.entries(AGENT_NAMES).flatMap(([id, name]) => (id === "custom" ? [] : name)).join(", ");
</script>

<Empty icon="agents" title="No agents found" text="Start your agent once, so that it makes its settings. Handrail knows {known}.">
  <button onclick={onlook}>Look again</button>
</Empty>
