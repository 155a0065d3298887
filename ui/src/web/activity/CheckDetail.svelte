<script lang="ts">
  import ActionView from "../../components/ActionView.svelte";
  import Banner from "../../components/Banner.svelte";
  import DecisionView from "../../components/DecisionView.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Text from "../../components/Text.svelte";
  import { Task } from "../../lib/loading.svelte";
  import { agentName, outcomeWords, when, wish } from "../../lib/words";
  import { follow, live } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import { dotted } from "../lib/words";

  let { id, onclose }: { id: string; onclose: () => void } = $props();

  const loaded = follow(["activity"], () => server.check(id));
  const reporting = new Task();
  let report = $state<{ rule: string; reason: string }>();

  const check = $derived(loaded.value);
  const rules = $derived([...new Set(check?.decision.findings.map(({ map, rule }) => `${map}/${rule}`))]);
  const story = $derived([
    ...(check?.outcomes.map((outcome) => (outcome.outcome === "away" ? "They were away, so it did not run" : outcomeWords(outcome)[1])) ?? []),
    ...(check?.overrides.map(({ by, rule, reason }) => `${by} reported ${rule} as wrong: “${reason}”`) ?? []),
  ]);

  function send(event: SubmitEvent) {
    event.preventDefault();
    reporting.run(async () => {
      if (report) await server.override(id, report);
      report = undefined;
      live.refresh("activity");
    });
  }
</script>

<Dialog title={check ? `${check.agent === "api" ? "An agent" : agentName(check.agent)} wanted to ${wish(check.action)}` : "Check"} {onclose}>
  <Banner text={loaded.error} />
  {#if check}
    <p class="quiet small wrap-anywhere">
      <Text text={dotted(`For ${check.from}`, check.machine, check.action.cwd ?? check.project, when(check.time, true), `Check ${check.id}`)} />
    </p>
    <ActionView action={check.action} />
    <DecisionView decision={check.decision} />
    {#if story.length > 0}
      <ol class="card list" aria-label="What happened next">
        {#each story as text, index (index)}<li class="wrap-anywhere"><Text {text} /></li>{/each}
      </ol>
    {/if}
    {#if report}
      <form class="card padded stack" aria-label="Report a wrong verdict" onsubmit={send}>
        {#if rules.length > 1}
          <label class="field"><span>Rule</span><select bind:value={report.rule}>{#each rules as rule (rule)}<option>{rule}</option>{/each}</select></label>
        {/if}
        <label class="field"><span>Why was it wrong?</span><textarea required rows="2" bind:value={report.reason} {@attach (field) => field.focus()}></textarea></label>
        <p class="hint">The report stays with this check, for the rule’s owner and the editors. It changes no rule, and runs nothing.</p>
        <Banner text={reporting.error} />
        <div class="row end">
          <button type="button" onclick={() => (report = undefined)}>Cancel</button>
          <button class="primary" disabled={reporting.busy}>Send report</button>
        </div>
      </form>
    {:else if rules[0]}
      {const rule = $derived(rules[0])}
      <div class="row end"><button onclick={() => (report = { rule, reason: "" })}>Report a wrong verdict</button></div>
    {/if}
  {/if}
</Dialog>
