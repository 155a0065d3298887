<!-- A verdict's one colour and one shape, so that neither has to be told by the other. -->
<script lang="ts">
  import type { Verdict } from "../lib/types";
  import { VERDICT_NAMES } from "../lib/words";

  let { verdict, size = 18, named = false }: { verdict: Verdict; size?: number; named?: boolean } = $props();

  const SHAPES: Record<Verdict, [string, string]> = {
    stop: ["M8 2h8l6 6v8l-6 6H8l-6-6V8z", "M7.5 12h9"],
    ask: ["M22.5 12a10.5 10.5 0 1 1-21 0 10.5 10.5 0 0 1 21 0z", "M9 9.5c0-3.8 6-3.8 6 0 0 2-3 2-3 4M12 17.2v.1"],
    nudge: ["M7 2h10a5 5 0 0 1 5 5v10a5 5 0 0 1-5 5H7a5 5 0 0 1-5-5V7a5 5 0 0 1 5-5z", "M10 7.5l4.5 4.5-4.5 4.5"],
    allow: ["", "M6 12.5l4 4 8-8.5"],
  };
</script>

<span class={verdict}>
  <svg width={size} height={size} viewBox="0 0 24 24" role="img" aria-label={VERDICT_NAMES[verdict]} aria-hidden={named}>
    <path class="shape" d={SHAPES[verdict][0]} />
    <path class="sign" d={SHAPES[verdict][1]} />
  </svg>
  {#if named}{VERDICT_NAMES[verdict]}{/if}
</span>

<style>
  span { display: inline-flex; flex: none; align-items: center; gap: 6px; font-weight: 560; }
  .stop { color: var(--stop); }
  .ask { color: var(--ask); }
  .nudge { color: var(--nudge); }
  .allow { color: var(--quiet); }
  .shape { fill: currentColor; }
  .sign { fill: none; stroke: var(--card); stroke-width: 2.3; stroke-linecap: round; stroke-linejoin: round; }
  .ask .shape { fill: var(--ask-mark); }
  .ask .sign { stroke: var(--on-ask-mark); }
  .allow .sign { stroke: currentColor; }
</style>
