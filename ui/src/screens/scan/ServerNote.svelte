<!-- What the scan of one MCP server came to, in a line or two. -->
<script lang="ts">
  import Text from "../../components/Text.svelte";
  import type { ServerScan } from "../../lib/types";
  import { count } from "../../lib/words";
  import { place, tally } from "./words";

  let { scan }: { scan: ServerScan } = $props();

  const gravest = $derived(scan.findings[0]);
  const words = $derived([
    (scan.scanned > 0 || gravest) && `Scan: ${tally(scan.counts).toLowerCase()}${scan.scanned > 0 ? ` in ${count(scan.scanned, "file")}` : ""}.`,
    gravest && `${gravest.title} (${place(gravest)}).`,
    scan.gaps.length > 0 && `Not scanned: ${scan.gaps.join("; ")}.`,
  ]);
</script>

<span class={["small wrap-anywhere", scan.counts.critical + scan.counts.high > 0 ? "grave" : "quiet"]}><Text text={words.filter(Boolean).join(" ")} /></span>

<style>
  .grave { color: var(--stop); }
</style>
