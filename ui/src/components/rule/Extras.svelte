<!-- What most rules do without: advice for the agent, a trial, and a judge. -->
<script lang="ts">
  import { untrack } from "svelte";

  import type { RuleForm } from "../../lib/types";
  import Banner from "../Banner.svelte";
  import Prose from "../Prose.svelte";

  let { form = $bindable(), noJudge, hasOwner }: { form: RuleForm; noJudge?: string; hasOwner: boolean } = $props();

  let open = $state(untrack(() => form.judge || form.learning));
</script>

<details bind:open>
  <summary>
    More options{#if form.fix && !open}<span class="small">&nbsp;· Instead: <Prose text={form.fix} hasBlanks /></span>{/if}
  </summary>
  <div class="stack">
    <div class="pair">
      <label class="field"><span>What to do instead</span><input type="text" placeholder="The agent reads this" bind:value={form.fix} /></label>
      {#if hasOwner}<label class="field"><span>Owner</span><input type="text" placeholder="The agent names them" bind:value={form.owner} /></label>{/if}
      <label class="field"><span>Quote</span><input type="text" placeholder="The words behind the rule" bind:value={form.quote_words} /></label>
      <label class="field"><span>Said by</span><input type="text" bind:value={form.quote_by} /></label>
    </div>
    <label class="row"><input type="checkbox" bind:checked={form.learning} />Put it on trial: record matches and block nothing</label>
    <label class="row"><input type="checkbox" bind:checked={form.judge} />Have a model judge each matching action by what the rule says</label>
    {#if form.judge}
      <Banner tone="info" text={noJudge} />
      <p class="quiet">An instant check decides clear cases without a model. Both CEL expressions are optional.</p>
      <label class="field">
        <span>Clearly broken when</span>
        <input type="text" class="mono" spellcheck="false" placeholder={"added.matches('#[0-9a-fA-F]{3,8}')"} bind:value={form.violates} />
      </label>
      <label class="field">
        <span>Clearly passes when</span>
        <input type="text" class="mono" spellcheck="false" placeholder="added == ''" bind:value={form.complies} />
      </label>
    {/if}
  </div>
</details>

<style>
  details > div { margin: 12px 0 4px; }
  .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr)); gap: 12px 16px; }
</style>
