<!-- What the judge was and was not asked. A rule that it found broken is shown as a finding. -->
<script lang="ts">
  import type { Judged, JudgedState } from "../lib/types";
  import { sentence } from "../lib/words";
  import Text from "./Text.svelte";

  let { judged }: { judged: Judged[] } = $props();

  const WORDS: Record<JudgedState, string> = {
    not_asked: "Not judged: the judge was not asked.",
    later: "This rule is judged after the action runs. There is no verdict yet.",
    violates: "The judge found that the action breaks it.",
    complies: "The judge found that the action passes.",
    cannot_tell: "The judge could not tell.",
    failed: "Not judged.",
    no_judge: "Not judged: no judge is set up.",
    untrusted: "Not judged: you have not trusted this project.",
    unknown: "This version of Handrail does not know this state.",
  };
  const rest = $derived(judged.filter(({ state }) => state !== "violates"));
</script>

{#if rest.length}
  <ul class="stack tight" aria-label="Judged rules">
    {#each rest as { rule, state, reason }, index (index)}
      <li class="quiet small wrap-anywhere">
        <span class="tag"><Text text={rule} /></span>
        {WORDS[state]}
        {#if reason}<Text text={sentence(reason)} />{/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul { margin: 0; padding: 0; list-style: none; }
</style>
