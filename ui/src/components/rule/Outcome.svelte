<!-- What happens to an action that breaks the rule, and who answers if that is an ask. -->
<script lang="ts">
  import type { Response, RuleForm } from "../../lib/types";
  import Mark from "../Mark.svelte";
  import Part from "./Part.svelte";

  let { form = $bindable(), owners }: { form: RuleForm; owners?: string[] } = $props();

  const MEANINGS: Record<Response, string> = { stop: "It does not run.", ask: "It waits for an answer.", nudge: "It runs, and the agent is told." };
  const id = $props.id();
  const isKnown = $derived(owners?.some((owner) => owner.toLowerCase() === form.owner.trim().toLowerCase()));
</script>

<div class="stack tight">
  <Part lead="Then">
    <span class="row wrap responses" role="radiogroup" aria-label="Then">
      {#each ["stop", "ask", "nudge"] as const as response (response)}
        <label class="row"><input type="radio" name={id} value={response} bind:group={form.response} /><Mark named verdict={response} size={15} /></label>
      {/each}
    </span>
    <span class="quiet small">{form.learning ? "Not yet: it is on trial, so it only records matches." : MEANINGS[form.response]}</span>
  </Part>
  <Part lead={owners && form.response !== "ask" ? "Owner" : "Who answers"}>
    {#if owners}
      <input
        type="text"
        aria-label={form.response === "ask" ? "Who answers" : "Owner"}
        placeholder="A title or an email"
        list="{id}-owners"
        bind:value={form.owner}
      />
      <datalist id="{id}-owners">{#each owners as value (value)}<option {value}></option>{/each}</datalist>
      {#if form.response === "ask" && !isKnown}
        <span class="quiet small">{form.owner.trim() ? "No member is known by that, so the admins answer." : "With no one named, the admins answer."}</span>
      {/if}
    {:else}
      <span class={{ quiet: form.response !== "ask" }}>{form.response === "ask" ? "You do." : "No one is asked."}</span>
    {/if}
  </Part>
</div>

<style>
  .responses { gap: 6px; }
  label { min-height: 30px; padding: 0 12px 0 8px; border: 1px solid var(--line); border-radius: 7px; }
  label:has(:checked) { border-color: var(--accent); }
  input[type="text"] { width: 240px; }
</style>
