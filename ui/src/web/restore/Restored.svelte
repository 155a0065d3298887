<!-- What to do after the server's database has been restored from a backup. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import Text from "../../components/Text.svelte";
  import { type Loaded, Task } from "../../lib/loading.svelte";
  import type { Restore } from "../../lib/types";
  import { live } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import WebPage from "../parts/WebPage.svelte";
  import When from "../parts/When.svelte";
  import LostRule from "./LostRule.svelte";

  let { restore }: { restore: Loaded<Restore> } = $props();

  const checking = new Task();
</script>

<WebPage title="After a restore" loaded={restore}>
  {#if restore.value}
    {const { restored, evidence, lost } = $derived(restore.value)}
    {#if evidence && restored}
      <section class="card padded stack" aria-label="Members and keys">
        <h2>Check the members and keys</h2>
        <p class="wrap-anywhere">This was noticed <When time={restored} />. <Text text={evidence} /></p>
        <p class="quiet">
          Whoever was removed or demoted since the backup has their old access again, and keys that were revoked work again. Machines send their missing records
          by themselves.
        </p>
        <Banner text={checking.error} />
        <div class="row wrap">
          <a class="button" href="/members">Members</a>
          <a class="button" href="/keys">Keys</a>
          {#if session.isAdmin}<button
              class="primary"
              disabled={checking.busy}
              onclick={() => checking.run(() => server.restoreChecked().then(() => live.refresh("rules")))}
            >
              I have checked them
            </button>{/if}
        </div>
      </section>
    {/if}
    {#each lost as item (item.id)}<LostRule {item} />{/each}
    {#if !evidence && lost.length === 0}<Empty
        icon="check"
        title="Nothing is left to do"
        text="If a machine turns up with rules that the server lacks, they are listed here."
      />{/if}
  {/if}
</WebPage>
