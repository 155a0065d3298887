<!-- Which model decides the rules that are written in plain words. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import JudgeTestRow from "../../components/JudgeTestRow.svelte";
  import Setting from "../../components/Setting.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded } from "../../lib/loading.svelte";
  import type { JudgeApi, JudgeStatus } from "../../lib/types";
  import { agentName, sentence } from "../../lib/words";
  import JudgeForm from "./JudgeForm.svelte";

  const PLACES = { keychain: "in your keychain", file: "in a file that only you can read", variable: "from HANDRAIL_JUDGE_KEY" };
  const judge = new Loaded<JudgeStatus>();
  const agents = new Loaded<JudgeApi[]>();
  let open = $state<"form" | "removal">();
  let changes = $state(0);

  agents.load(invoke("judge_agents"));
  const reload = () => judge.load(invoke("judge"));
  $effect(() => {
    if (app.inbox.value) reload();
  });

  async function changed() {
    await reload();
    changes++;
  }

  function whatIsSent({ source, sends_to, key_in, settings }: JudgeStatus): string {
    const offer = agents.value?.[0] ? ` ${agentName(agents.value[0])} can be the judge, with no key.` : "";
    if (source === "none") return `None is set up, so rules that need a model are inactive. Everything else works.${offer}`;
    const own = sends_to ?? (settings && `${agentName(settings.api)}, under your account`);
    if (!own) return "";
    const place = source === "team" ? `your team’s model, through ${sends_to}` : own;
    const key = key_in ? ` The key is ${PLACES[key_in]}.` : "";
    return `Each command, edit or tool call that a judged rule covers goes to ${place}, with the rule and with secrets taken out.${key}`;
  }
</script>

<Banner text={judge.error} />
{#if judge.value}
  {const status = $derived(judge.value)}
  <section class="card list" aria-label="Judge">
    <Setting as="div" title={status.model ? `Judge: ${status.model}` : "Judge"} text={whatIsSent(status)}>
      {#if status.source === "own"}
        <button aria-label="Change the judge" onclick={() => (open = "form")}>Change…</button>
        <button aria-label="Remove the judge" onclick={() => (open = "removal")}>Remove…</button>
      {:else}
        <button onclick={() => (open = "form")}>{status.source === "team" ? "Use your own…" : "Choose a model…"}</button>
      {/if}
    </Setting>
    {#each status.warnings as warning (warning)}<div><Banner tone="info" text={warning} /></div>{/each}
    {#if status.problem}
      <div><Banner text={sentence(status.problem)} /></div>
    {:else if status.source !== "none"}
      {#key changes}<JudgeTestRow test={() => invoke("judge_test")} />{/key}
    {/if}
  </section>

  {#if open === "form"}
    <JudgeForm {status} agents={agents.value ?? []} onsaved={changed} onclose={() => (open = undefined)} />
  {:else if open === "removal"}
    <Confirm
      title="Remove the judge?"
      text="{status.key_in ? 'Its key is deleted. ' : ''}Rules that need a model become inactive, unless your team’s judge may decide them."
      yes="Remove"
      onyes={() => invoke("judge_forget").finally(changed)}
      onclose={() => (open = undefined)}
    />
  {/if}
{/if}
