<script lang="ts">
  import Text from "../../components/Text.svelte";
  import { count } from "../../lib/words";
  import { fold, pieces, type Row } from "./rows";

  /** `isWhole` tells the holder whether every changed row has been drawn. */
  let { rows, isNew, isWhole = $bindable() }: { rows: Row[]; isNew: boolean; isWhole: boolean } = $props();

  const STEP = 1500;
  const SIDES = ["left", "right"] as const;
  let opened = $state.raw<number[]>([]);
  let shown = $state(STEP);
  const folded = $derived(fold(rows, opened));
  $effect(() => {
    isWhole = folded.length <= shown;
  });
</script>

<table class="mono" aria-label="Changes">
  <colgroup><col class="gutter" /><col /><col class="gutter" /><col /></colgroup>
  <thead>
    <tr>
      <th colspan="2">{isNew ? "No file yet" : "Now"}</th>
      <th colspan="2">Proposed</th>
    </tr>
  </thead>
  <tbody>
    {#each folded.slice(0, shown) as row, index (index)}
      <tr>
        {#if "fold" in row}
          <td colspan="4" class="fold">
            <button class="line" onclick={() => (opened = [...opened, row.fold])}>Show {count(row.length, "unchanged line")}</button>
          </td>
        {:else}
          {#each SIDES as side (side)}
            {const tone = $derived(row.changed && (row[side] ? side : "none"))}
            <td class={["number", tone]}>{row[side]?.number}<span>{tone === "left" ? "−" : tone === "right" ? "+" : ""}</span></td>
            <td class={["code", tone]}>
              {#each pieces(row, side) as { text, differs }, at (at)}{#if differs}<mark><Text {text} /></mark>{:else}<Text {text} />{/if}{/each}
            </td>
          {/each}
        {/if}
      </tr>
    {/each}
    {#if !isWhole}
      <tr>
        <td colspan="4" class="fold">
          <button class="line" onclick={() => (shown += STEP)}>Show more ({count(folded.length - shown, "line")} left)</button>
        </td>
      </tr>
    {/if}
  </tbody>
</table>

<style>
  table { width: 100%; border-collapse: collapse; table-layout: fixed; background: var(--inset); font-size: 12px; tab-size: 4; }
  .gutter { width: 52px; }
  th {
    padding: 6px 12px;
    border-block: 1px solid var(--line);
    background: var(--card);
    color: var(--quiet);
    font: 550 12.5px "Inter Variable", system-ui, sans-serif;
    text-align: left;
  }
  td { height: 19px; padding: 0; vertical-align: top; }
  .number { color: var(--quiet); text-align: right; white-space: nowrap; -webkit-user-select: none; user-select: none; }
  .number span { display: inline-block; width: 16px; text-align: center; }
  .code { padding-right: 8px; white-space: pre-wrap; overflow-wrap: anywhere; }
  .code + .number, th + th { border-left: 1px solid var(--line); }
  .left { background: var(--stop-wash); }
  .right { background: var(--added); }
  .none { background: var(--hover); }
  mark { border-radius: 2px; background: color-mix(in srgb, var(--stop) 24%, transparent); color: inherit; }
  .right mark { background: color-mix(in srgb, var(--code-text) 26%, transparent); }
  .fold button { justify-content: center; min-height: 26px; padding: 0; background: var(--hover); color: var(--quiet); }
</style>
