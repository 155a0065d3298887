<script lang="ts">
  import type { DiffLine } from "../lib/diff";
  import { count } from "../lib/words";
  import CodeBox from "./CodeBox.svelte";
  import Text from "./Text.svelte";

  let { title, lines, unfolded }: { title: string; lines: DiffLine[]; unfolded?: boolean } = $props();

  const STEP = 2000;
  const SIGNS = { added: "+", removed: "−", same: "", gap: "" };
  let shown = $state(STEP);
  const total = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
</script>

<CodeBox label="Changes" {unfolded}>
  <div class="row title mono">
    <span class="grow wrap-anywhere"><Text text={title} /></span>
    <span class="quiet numbers">+{total("added")} −{total("removed")}</span>
  </div>
  {#each lines.slice(0, shown) as line, index (index)}
    <div class="line mono {line.kind}">
      <span class="sign">{SIGNS[line.kind]}</span>
      <span class="grow"><Text text={line.text.replace(/\r$/, "")} /></span>
    </div>
  {/each}
  {#if lines.length > shown}
    <button class="plain" onclick={() => (shown += STEP)}>Show more ({count(lines.length - shown, "line")} left)</button>
  {/if}
</CodeBox>

<style>
  .title { padding: 7px 12px; background: var(--card); }
  .title + .line { border-top: 1px solid var(--line); }
  .line { display: flex; min-height: 19px; padding-right: 12px; white-space: pre-wrap; overflow-wrap: anywhere; }
  .sign { flex: none; width: 28px; color: var(--quiet); text-align: center; -webkit-user-select: none; user-select: none; }
  .added { background: var(--added); }
  .removed { background: var(--stop-wash); }
  .gap { color: var(--quiet); }
</style>
