<!-- The part of the rule form that hands a rule to the judge. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import type { RuleForm } from "../../lib/types";

  let { form = $bindable(), hasJudge }: { form: RuleForm; hasJudge: boolean } = $props();
</script>

<section class="stack tight">
  <h2>Who decides</h2>
  <div class="card padded stack">
    <label class="row"><input type="checkbox" bind:checked={form.judge} />Have a model judge each matching action by what the rule says</label>
    {#if form.judge}
      {#if !hasJudge}<Banner tone="info" text="No judge is set up, so only the instant check applies. You can add a judge in Settings." />{/if}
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
</section>
