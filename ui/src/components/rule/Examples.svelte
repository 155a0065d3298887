<!-- One action on each side of a rule. Both were put through the engine. -->
<script lang="ts">
  import type { Action, PreviewedRule } from "../../lib/types";
  import Mark from "../Mark.svelte";
  import Prose from "../Prose.svelte";
  import Text from "../Text.svelte";

  let { rule }: { rule: PreviewedRule } = $props();

  function inBrief(action: Action): string {
    switch (action.kind) {
      case "shell":
        return action.command;
      case "edit":
        return action.delete ? `delete ${action.path}` : `write ${action.path}: ${action.content?.trim() ?? "…"}`;
      case "patch":
        return `change ${action.files.map(({ path }) => path).join(", ")}`;
      case "read":
        return `read ${action.path}`;
      case "fetch":
        return `fetch ${action.url}`;
      case "tool":
        return `${action.app} › ${action.tool} ${JSON.stringify(action.arguments)}`;
      case "payment":
        return `pay ${action.amount} to ${action.host}`;
    }
  }
</script>

{#snippet example(action: Action | null)}
  {#if action}<p class="mono wrap-anywhere"><Text text={inBrief(action)} /></p>{:else}<p class="quiet">
      Handrail could not make one up. Try your own below.
    </p>{/if}
{/snippet}

<section class="stack tight">
  <h2>What it would do</h2>
  <p class="quiet wrap-anywhere">It applies to <Prose text={rule.reach} />.</p>
  <div class="pair">
    <div class="card stack tight caught">
      <h3 class="row"><Mark verdict={rule.response} size={15} />{rule.judge ? "Goes to the judge" : "Caught"}</h3>
      {@render example(rule.catches)}
    </div>
    <div class="card stack tight">
      <h3 class="row"><Mark verdict="allow" size={15} />Not caught</h3>
      {@render example(rule.passes)}
    </div>
  </div>
</section>

<style>
  .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr)); gap: 10px; }
  .card { padding: 11px 16px; }
</style>
