<script lang="ts">
  import Diff from "../../components/Diff.svelte";
  import { editLines } from "../../lib/diff";
  import type { MapVersion } from "../../lib/types";

  let { from, text }: { from: MapVersion | undefined; text: string } = $props();

  /** A map saved on Windows differs in every line's end, which is no change to its rules. */
  const plain = (toml: string) => toml.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const lines = $derived(editLines({ path: "", content: plain(text) }, plain(from?.text ?? "")));
  const title = $derived(from ? `Against ${from.state === "live" ? "live " : ""}version ${from.version}` : "All of it is new");
</script>

{#if lines.length > 0}<Diff {title} {lines} unfolded />{:else}<p class="quiet">It is the same as version {from?.version}.</p>{/if}
