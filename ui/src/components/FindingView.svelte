<!-- A broken rule, with the words behind it. -->
<script lang="ts">
  import type { Finding } from "../lib/types";
  import { sentence } from "../lib/words";
  import EvidenceView from "./EvidenceView.svelte";
  import Mark from "./Mark.svelte";
  import Prose from "./Prose.svelte";
  import Text from "./Text.svelte";

  /** `isUnderTitle` says that a title above has already given its stakes. */
  let { finding, note, isUnderTitle = false }: { finding: Finding; note?: string; isUnderTitle?: boolean } = $props();

  const source = $derived([finding.quote?.by, finding.quote?.file, finding.quote?.section].filter(Boolean).join(", "));
  const facts = $derived(
    [
      note,
      finding.source === "project" ? `${finding.map_name} (from the project)` : finding.map_name,
      finding.owner && `Owner: ${finding.owner}`,
      finding.rows?.length && `Row ${finding.rows.join(", ")}`,
    ].filter(Boolean),
  );
</script>

<div class="row top">
  <span class="mark"><Mark verdict={finding.response} /></span>
  <div class="grow wrap-anywhere">
    <p><strong><Prose text={finding.text} /></strong></p>
    {#if finding.quote}
      <blockquote>
        {#if finding.quote.words}“<Text text={finding.quote.words} />”{/if}
        {#if source}<span class="quiet">{finding.quote.words ? "—" : "From"} <Text text={source} /></span>{/if}
      </blockquote>
    {/if}
    {#if finding.evidence?.length}<EvidenceView evidence={finding.evidence} {isUnderTitle} />{/if}
    {#if finding.cannot_tell}<p>Handrail cannot tell whether the action breaks this rule. <Prose text={sentence(finding.cannot_tell)} /></p>{/if}
    {#if finding.judge_reason}<p>The judge’s reason: <Text text={finding.judge_reason} /></p>{/if}
    {#if finding.fix}<p class="quiet">Instead: <Prose text={finding.fix} /></p>{/if}
    <p class="quiet small"><Text text={facts.join(" · ")} /></p>
  </div>
</div>

<style>
  .mark { display: flex; margin: 1px 2px 0 0; }
  blockquote { margin: 4px 0; padding-left: 10px; border-left: 2px solid var(--line); }
</style>
