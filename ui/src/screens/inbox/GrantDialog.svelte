<!-- Says what a grant would cover, and makes it once that is confirmed. -->
<script lang="ts">
  import ActionView from "../../components/ActionView.svelte";
  import Choices from "../../components/Choices.svelte";
  import FormDialog from "../../components/FormDialog.svelte";
  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import type { GrantScope, InboxAsk } from "../../lib/types";

  let { ask, minutes, onclose }: { ask: InboxAsk; minutes: number | null; onclose: () => void } = $props();

  let scope = $state<GrantScope>("action");
  const howLong = $derived(minutes ? `for ${minutes} minutes` : "from now on");
  const rules = $derived(ask.findings.filter(({ response }) => response === "ask"));
  const theRule = $derived(rules.length > 1 ? "these rules" : "this rule");
  const options = $derived<[GrantScope, string, string][]>([
    ["action", "This exact action", `Only the same action, in the same folder. Anything else that breaks ${theRule} still asks.`],
    ["rule", `Every action that breaks ${theRule}`, "Also ones that you have not seen, and that may do more harm than this one."],
  ]);

  async function grant() {
    const said = `${scope === "action" ? "This action is" : `Every action that breaks ${theRule} is`} approved in this project ${howLong}.`;
    await invoke("inbox_change", { change: { change: "grant", ask: ask.id, scope, minutes } });
    app.say(said);
  }
</script>

<FormDialog title="Stop asking {howLong}?" yes={scope === "action" ? "Allow this action" : `Turn ${theRule} off here`} onsave={grant} {onclose}>
  <Choices label="What runs without asking" {options} bind:value={scope} />
  {#if scope === "action"}
    <ActionView action={ask.action} present={ask.present} />
  {:else}
    <p class="wrap-anywhere">
      In <strong><Text text={app.short(ask.project)} /></strong>, any agent may break {theRule} without asking you,
      {minutes ? howLong : "until you revoke this"}:
    </p>
    {#each rules as { text }, index (index)}<p class="wrap-anywhere"><strong><Prose {text} /></strong></p>{/each}
  {/if}
</FormDialog>
