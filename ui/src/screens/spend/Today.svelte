<script lang="ts">
  import type { SpendBudget } from "../../lib/types";
  import { when } from "../../lib/words";

  let { budget, limit }: { budget: SpendBudget; limit: string } = $props();

  const isSpent = $derived(Number(budget.left_today) === 0);
  const percent = $derived(isSpent ? 100 : (100 * Number(budget.spent_today)) / Number(limit));
</script>

<section class="card padded stack tight" aria-label="Today">
  <p><span class="left numbers">{budget.left_today}</span> USDC left today</p>
  <div class="bar" role="meter" aria-label="Spent today" aria-valuemin="0" aria-valuemax="100" aria-valuenow={Math.round(percent)}>
    <div class={{ spent: isSpent }} style:width="{percent}%"></div>
  </div>
  <p class="row quiet small">
    <span class="grow">{budget.spent_today} of {limit} spent</span>
    Starts again {when(budget.resets)}
  </p>
</section>

<style>
  .left { font-size: 26px; font-weight: 650; letter-spacing: -0.02em; }
  .bar { height: 8px; overflow: hidden; border-radius: 4px; background: var(--hover); }
  .bar div { height: 100%; background: var(--accent); }
  .bar .spent { background: var(--stop); }
</style>
