<script lang="ts">
  import ActionView from "../../components/ActionView.svelte";
  import type { DraftRule } from "../../lib/types";
  import { count } from "../../lib/words";
  import CheckText from "./CheckText.svelte";
  import Prose from "../../components/Prose.svelte";
  import ResponseChoice from "./ResponseChoice.svelte";

  let { rule = $bindable() }: { rule: DraftRule } = $props();

  const examples = $derived([["Breaks it", rule.breaks], ["Passes", rule.holds]] as const);
  const total = $derived(rule.breaks.length + rule.holds.length);
</script>

<div class="stack tight">
  <div class="row top">
    <label class="row top grow"><input type="checkbox" bind:checked={rule.is_chosen} /><span class={["grow wrap-anywhere", { quiet: !rule.is_chosen }]}><Prose
          text={rule.text}
        /></span></label>
    {#if rule.was_left_out}<span class="tag">Left out before</span>{/if}
    <ResponseChoice of={rule.text} bind:value={rule.response} />
  </div>
  {#if rule.is_chosen}
    <div class="stack tight details small wrap-anywhere">
      <p class="quiet">
        Applies to <Prose text={rule.reach} />.{rule.judge ? " A model judges each one." : ""}{#if rule.fix}&nbsp;Instead: <Prose text={rule.fix} />{/if}
      </p>
      <label class="row"><input type="checkbox" bind:checked={() => !rule.is_active, (onTrial) => (rule.is_active = !onTrial)} />Start it on trial</label>
      {#each rule.notes as text, index (index)}<p class="quiet"><Prose {text} /></p>{/each}
      {#if total > 0}
        <details>
          <summary>{count(total, "example")}</summary>
          <div class="stack tight">
            {#each examples as [title, actions] (title)}
              {#each actions as action, index (index)}<strong>{title}</strong><ActionView {action} />{/each}
            {/each}
          </div>
        </details>
      {/if}
      {#if rule.instant}
        <CheckText check={rule.instant} />
        <label class="row"><input type="checkbox" bind:checked={rule.accepts_instant} />Accept this instant check, which decides clear cases without a
          model</label>
      {/if}
    </div>
  {/if}
</div>

<style>
  .top > input { margin-top: 2px; }
  .details { padding-left: 25px; }
</style>
