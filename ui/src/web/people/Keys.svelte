<script lang="ts">
  import Confirm from "../../components/Confirm.svelte";
  import Empty from "../../components/Empty.svelte";
  import Icon from "../../components/Icon.svelte";
  import Text from "../../components/Text.svelte";
  import type { Key } from "../../lib/types";
  import { follow, live } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import WebPage from "../parts/WebPage.svelte";
  import When from "../parts/When.svelte";
  import NewKey from "./NewKey.svelte";

  const loaded = follow(["people"], server.keys);
  let isMaking = $state(false);
  let revoking = $state.raw<Key>();
</script>

<WebPage title="Keys" {loaded}>
  {#snippet actions()}<button class="primary" onclick={() => (isMaking = true)}><Icon name="plus" size={15} />New key</button>{/snippet}

  {#if loaded.value?.keys.length === 0}
    <Empty
      icon="keys"
      title="No keys yet"
      text="A machine gets a key of its own when it signs in. Make one here for CI, or for an agent that runs on a server."
    />
  {:else if loaded.value}
    <ul class="card list">
      {#each loaded.value.keys as key (key.id)}
        <li class="row">
          <div class="grow wrap-anywhere">
            <p>
              <strong><Text text={key.name} /></strong> <span class="tag">{key.kind === "agent" ? "Agent" : "Personal"}</span>{#if key.maker_has_left}<span
                  class="tag bad"
                >Its creator was removed</span>{/if}
            </p>
            <p class="quiet small">
              <code>{key.prefix}…</code> · made by <Text text={key.by} /> <When time={key.created} /> ·
              {#if key.last_used}used <When time={key.last_used} />{:else}never used{/if}
            </p>
          </div>
          <button class="danger" aria-label="Revoke {key.name}" onclick={() => (revoking = key)}>Revoke</button>
        </li>
      {/each}
    </ul>
  {/if}
</WebPage>

{#if isMaking}<NewKey onclose={() => (isMaking = false)} />{/if}
{#if revoking}
  {const { id, name } = $derived(revoking)}
  <Confirm
    title="Revoke this key?"
    text="Whatever uses “{name}” is signed out at once. This cannot be undone."
    yes="Revoke"
    onyes={() => server.revoke(id).then(() => live.refresh("people"))}
    onclose={() => (revoking = undefined)}
  />
{/if}

<style>
  .tag { display: inline-block; margin-left: 4px; }
</style>
