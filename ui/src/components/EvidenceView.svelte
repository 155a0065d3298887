<!-- What a finding rests on: the stakes, a script's line, an untrusted value's source, a changed tool or a payment. -->
<script lang="ts">
  import { readUnified } from "../lib/diff";
  import type { Evidence, ValueKind } from "../lib/types";
  import { count, when } from "../lib/words";
  import Diff from "./Diff.svelte";
  import LossView from "./LossView.svelte";
  import PaymentView from "./PaymentView.svelte";
  import Prose from "./Prose.svelte";
  import Text from "./Text.svelte";

  let { evidence, isUnderTitle }: { evidence: Evidence[]; isUnderTitle: boolean } = $props();

  const NAMES: Record<ValueKind, string> = { account: "Account", mail: "Mail address", host: "Host", url: "URL", path: "Path", token: "Token" };
</script>

<div class="evidence">
  {#each evidence as item, index (index)}
    {#if item.kind === "value"}
      <div class="value">
        <p class="mono"><Text text={item.value} /></p>
        <p class="quiet small">{NAMES[item.what]} seen at {when(item.seen)} in <Text text={item.source} /></p>
      </div>
    {:else if item.kind === "stakes"}
      {#if !isUnderTitle}<p>It would <Text text={item.would} />.</p>{/if}
      {#if item.loss}<LossView loss={item.loss} />{/if}
      {#if item.diff}<Diff title="What would change" lines={readUnified(item.diff)} />{/if}
    {:else if item.kind === "unknown_stakes"}
      <p>What would be lost is not known: <Prose text={item.why} />.</p>
    {:else if item.kind === "command" && !isUnderTitle}
      <div class="value"><p class="mono"><Text text={item.text} /></p></div>
    {:else if item.kind === "script"}
      <div class="value">
        <p class="mono lines"><Text text={item.text} /></p>
        <p class="quiet small">In <Text text={item.file} />, line {item.line}</p>
      </div>
    {:else if item.kind === "payment"}
      <PaymentView payment={item} />
    {:else if item.kind === "more_values"}
      <p class="quiet small">And {count(item.count, "more value")}</p>
    {:else if item.kind === "definition"}
      <Diff title="Tool definition" lines={readUnified(item.diff)} />
    {/if}
  {/each}
</div>

<style>
  .evidence { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; margin: 6px 0; }
  .evidence:not(:has(*)) { display: none; }
  .value { padding: 6px 12px; border: 1px solid var(--line); border-radius: 7px; background: var(--inset); }
  .lines { white-space: pre-wrap; }
</style>
