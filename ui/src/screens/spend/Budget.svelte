<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Segments from "../../components/Segments.svelte";
  import Setting from "../../components/Setting.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { features } from "../../lib/features.svelte";
  import { describe, Loaded } from "../../lib/loading.svelte";
  import type { SpendBudget, SpendChange, SpendLimit, SpendSettings } from "../../lib/types";
  import Payees from "./Payees.svelte";
  import Today from "./Today.svelte";

  let { changes }: { changes: number } = $props();

  const STRATEGIES = {
    strict: "Always ask.",
    balanced: "Pay within both trial caps, and ask beyond them.",
    explorer: "Pay within the daily trial cap, and ask beyond it.",
  };
  const settings = new Loaded<SpendSettings>();
  const budget = new Loaded<SpendBudget>();
  let refusal = $state<string>();
  let saving: Promise<unknown> = Promise.resolve();

  const reload = () => Promise.all([settings.load(invoke("spend_settings")), budget.load(invoke("spend_budget"))]);
  $effect(() => {
    void changes;
    reload();
  });
  $effect(() => {
    if (!budget.value) return;
    const nextDay = setTimeout(reload, Math.max(Date.parse(budget.value.resets) - Date.now(), 0) + 1000);
    return () => clearTimeout(nextDay);
  });

  /** One after another: the click that leaves a field saves that field too. Says whether it was saved. */
  function save(change: SpendChange): Promise<boolean> {
    const saved = saving.then(async () => {
      refusal = await invoke("spend_change", { change }).then(() => undefined, describe);
      await reload();
      if (refusal) return false;
      features.markUsed("spend");
      app.say("Saved.");
      return true;
    });
    saving = saved;
    return saved;
  }

  async function setLimit(limit: SpendLimit, input: HTMLInputElement, before: string) {
    if (input.value.trim() && !(await save({ change: "limit", limit, amount: input.value }))) input.value = before;
  }
</script>

{#snippet amount(limit: SpendLimit, value: string, title: string, text: string)}
  <Setting {title} {text}>
    <input
      class="numbers"
      type="text"
      inputmode="decimal"
      {value}
      placeholder={value}
      onchange={({ currentTarget }) => setLimit(limit, currentTarget, value)}
    />
    <span class="quiet small">USDC</span>
  </Setting>
{/snippet}

<Banner text={settings.error ?? budget.error} />
{#if settings.value}
  {const { max_daily, max_per_request, ask_above, unknown, strategy, trusted, denied, fault } = $derived(settings.value)}
  <Banner text={fault ? `Nothing is paid until this is fixed: ${fault}` : undefined} />
  {#if budget.value && !budget.error}<Today budget={budget.value} limit={max_daily} />{/if}
  {#if refusal}<div class="refusal"><Banner text={refusal} /></div>{/if}
  <section class="card list" aria-label="Limits">
    {@render amount("max_daily", max_daily, "Daily limit", "For all agents together. A payment that would exceed it is stopped.")}
    {@render amount("max_per_request", max_per_request, "Largest payment", "A larger one is stopped.")}
    {@render amount("ask_above", ask_above, "Ask above", "A larger one waits for you, even if its payee is trusted.")}
  </section>
  <section class="card list" aria-label="Unknown payees">
    <Setting as="div" title="When the payee is unknown" text={STRATEGIES[strategy]}>
      <Segments
        label="Strategy"
        options={[["strict", "Strict"], ["balanced", "Balanced"], ["explorer", "Explorer"]]}
        bind:value={() => strategy, (chosen) => save({ change: "strategy", strategy: chosen })}
      />
    </Setting>
    {#if strategy === "balanced"}
      {@render amount("trial_per_request", unknown.max_per_request, "Trial cap for one payment", "A larger one waits for you.")}
    {/if}
    {#if strategy !== "strict"}
      {@render amount("trial_daily", unknown.max_daily, "Trial cap for a day", `For all unknown payees together. Used today: ${budget.value?.trial_spent_today ?? "…"}`)}
    {/if}
  </section>
  <Payees list="trusted" title="Trusted" text="Paid without asking, within the limits." verb="Trust" payees={trusted} {save} />
  <Payees list="denied" title="Denied" text="Never paid." verb="Deny" payees={denied} {save} />
{/if}

<style>
  input { width: 96px; text-align: right; }
  .refusal { position: sticky; top: 8px; z-index: 1; }
</style>
