<script lang="ts">
  import { follow } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import WebPage from "../parts/WebPage.svelte";
  import Ask from "./Ask.svelte";

  let { id }: { id: string } = $props();

  const ask = follow(["asks", "people"], () => server.ask(id));
</script>

<WebPage title="Ask" back={["/asks", "All asks"]} loaded={ask}>
  {#if ask.value}
    <Ask ask={ask.value} />
    {#if ask.value.state === "missed" && !ask.value.closed}<p class="quiet">
        This did not run. If a retry is allowed, the agent can repeat the same action once.
      </p>{/if}
  {:else if ask.error && session.me && session.me.workspaces.length > 1}
    <p class="quiet">You are in {session.me.workspace.name}. If the ask is from another of your workspaces, switch to that one.</p>
  {/if}
</WebPage>
