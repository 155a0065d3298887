<script lang="ts">
  import type { Spending } from "../lib/types";
  import Text from "./Text.svelte";

  let { payment }: { payment: Spending } = $props();

  const facts = $derived([payment.left_today && `Left today: ${payment.left_today} USDC`, payment.score !== null && `Score: ${payment.score}`].filter(Boolean));
</script>

<div class="wrap-anywhere">
  <p>Pays <strong><Text text={payment.amount} /></strong> to <span class="mono"><Text text={payment.payee} /></span></p>
  <p class="quiet small"><Text text={facts.join(" · ")} /></p>
</div>

<style>
  div { padding: 6px 12px; border: 1px solid var(--line); border-radius: 7px; background: var(--inset); }
</style>
