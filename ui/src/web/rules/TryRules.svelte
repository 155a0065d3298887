<!-- `text` stands in for the live version of its map. -->
<script lang="ts">
  import TryAction from "../../components/TryAction.svelte";
  import { server } from "../lib/server";

  let { text }: { text?: string } = $props();
</script>

<TryAction
  decide={(action) => server.tryAction({ action, text: text ?? null })}
  against="{text ? 'this text and the team’s other' : 'the team’s live'} maps"
  asks="the rule’s owner"
  revision={text}
/>
