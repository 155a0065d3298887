<!-- Which model decides the rules that are written in plain words. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import JudgeTestRow from "../../components/JudgeTestRow.svelte";
  import Setting from "../../components/Setting.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded } from "../../lib/loading.svelte";
  import type { JudgeStatus } from "../../lib/types";
  import { sentence } from "../../lib/words";
  import JudgeForm from "./JudgeForm.svelte";

  const PLACES = { keychain: "in your keychain", file: "in a file that only you can read", variable: "from HANDRAIL_JUDGE_KEY" };
  const judge = new Loaded<JudgeStatus>();
  let open = $state<"form" | "removal">();
  let changes = $state(0);

  const reload = () => judge.load(invoke("judge"));
  $effect(() => {
    if (app.inbox.value) reload();
  });

  async function changed() {
    await reload();
    changes++;
  }

  function whatIsSent({ source, sends_to, key_in }: JudgeStatus): string {
    if (source === "none") return "None is set up, so rules in plain words are inactive. Everything else works.";
    if (!sends_to) return "";
    const place = source === "team" ? `your team’s model, through ${sends_to}` : sends_to;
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
    <JudgeForm {status} onsaved={changed} onclose={() => (open = undefined)} />
  {:else if open === "removal"}
    <Confirm
      title="Remove the judge?"
      text="Its key is deleted. Rules in plain words become inactive, unless your team’s judge may decide them."
      yes="Remove"
      onyes={() => invoke("judge_forget").finally(changed)}
      onclose={() => (open = undefined)}
    />
  {/if}
{/if}
