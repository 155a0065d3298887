<script lang="ts">
  import Text from "../../components/Text.svelte";
  import type { ScanFinding } from "../../lib/types";
  import { place, TONES } from "./words";

  let { finding }: { finding: ScanFinding } = $props();
</script>

<div class="row top">
  <span class="tag {TONES[finding.severity]}">{finding.severity}</span>
  <div class="grow stack tight wrap-anywhere">
    <p><strong>{finding.title}</strong><br /><span class="mono quiet"><Text text={place(finding)} /></span></p>
    {#if finding.excerpt}<code><Text text={finding.excerpt} /></code>{/if}
    {#if finding.decoded}<code><span class="quiet">It spells:</span> <Text text={finding.decoded} /></code>{/if}
    <p class="small">{finding.detail ?? ""} <span class="quiet">{finding.advice}</span></p>
  </div>
</div>

<style>
  .tag { width: 68px; text-align: center; text-transform: capitalize; }
  code { padding: 6px 10px; border-radius: 7px; background: var(--inset); }
</style>
