<!-- Checks a typed action against the saved rules, or against a draft among them. -->
<script lang="ts">
  import TryAction from "../../components/TryAction.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import type { Action, MapText } from "../../lib/types";

  let { draft, rule, revision, example }: { draft?: () => Promise<MapText>; rule?: string; revision?: string; example?: Action } = $props();
</script>

<TryAction
  decide={async (action) => invoke("rules_try", { action, draft: await draft?.() })}
  explain={async (action) => invoke("rules_explain", { action, draft: await draft?.() })}
  {rule}
  against={draft ? "this draft and your other rules" : "your saved rules"}
  knownProjects={app.facets.value?.projects ?? []}
  {revision}
  {example}
/>
