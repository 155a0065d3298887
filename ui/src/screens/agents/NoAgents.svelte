<script lang="ts">
  import Empty from "../../components/Empty.svelte";
  import { app } from "../../lib/app.svelte";

  let { onlook }: { onlook: () => void } = $props();

  const known = $derived(Object.values(app.about?.agent_names ?? {}).join(", "));
</script>

<Empty icon="agents" title="No agents found" text="Start your agent once, so that it makes its settings. Handrail knows {known}.">
  <button onclick={onlook}>Look again</button>
</Empty>
