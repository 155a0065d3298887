<!-- `text` stands in for the live version of its map. -->
<script lang="ts">
  import TryAction from "../../components/TryAction.svelte";
  import { server } from "../lib/server";

  let { text, rule, revision }: { text?: () => Promise<string>; rule?: string; revision?: string } = $props();
</script>

<TryAction
  decide={async (action) => server.tryAction({ action, text: (await text?.()) ?? null })}
  explain={async (action) => server.explain({ action, text: (await text?.()) ?? null })}
  against="{text ? 'this draft and the team’s other' : 'the team’s live'} maps"
  asks="the rule’s owner"
  {rule}
  {revision}
/>
