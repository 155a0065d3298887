<!-- What one grant lets run, in the Inbox and under its rule. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { Grant } from "../../lib/types";
  import { when } from "../../lib/words";

  let { grant, namesRule = false }: { grant: Grant; namesRule?: boolean } = $props();

  const revoking = new Task();
  const where = $derived(`in ${app.short(grant.project)}, ${grant.span.until ? `until ${when(grant.span.until)}` : "always"}`);
</script>

<div class="row">
  <span class={["tag", { waits: !grant.action }]}>{grant.action ? "One action" : "Whole rule"}</span>
  <span class="grow wrap-anywhere">
    {#if namesRule}<strong><Prose text={grant.text} /></strong><br />{/if}
    <span class="quiet small">
      {#if grant.action}Does not ask about <span class="mono"><Text text={grant.action.summary} /></span>{:else}Does not ask at all{/if}
      <Text text={where} />
    </span>
  </span>
  <button
    class={{ plain: !namesRule }}
    disabled={revoking.busy}
    onclick={() => revoking.run(() => invoke("inbox_change", { change: { change: "revoke", grant: grant.id } }))}
  >
    Revoke
  </button>
</div>
<Banner text={revoking.error} />
