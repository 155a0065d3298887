<script lang="ts">
  import { onMount } from "svelte";

  import logo from "../../../../icons/icon.svg";
  import Banner from "../../components/Banner.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { HookProof, ServerScan, SetupPlan, SetupReport, Survey, UndoReport } from "../../lib/types";
  import Changes from "../agents/Changes.svelte";
  import { choose, entries, needsRepair } from "../agents/entries";
  import Proofs from "../agents/Proofs.svelte";
  import Undone from "../agents/Undone.svelte";
  import Learning from "../corrections/Learning.svelte";
  import DesktopSettings from "../DesktopSettings.svelte";
  import PickAgents from "./PickAgents.svelte";
  import PickRules from "./PickRules.svelte";

  const STEPS = ["Agents", "Rules", "Review", "Done"] as const;
  const HEADINGS = {
    Agents: ["Welcome to Handrail", "It checks what your AI agents are about to do, and stops or asks you about the risky parts."],
    Rules: ["Choose your starting rules", "You can change them, and write your own, at any time."],
    Review: ["This is all that changes", "Each file is backed up first, and one click undoes it."],
    Done: ["Handrail is set up", ""],
  };

  const agents = new Loaded<Survey>();
  const scans = new Loaded<ServerScan[]>();
  const working = new Task();
  let step = $state<(typeof STEPS)[number]>("Agents");
  let picked = $state<string[]>([]);
  let maps = $state<string[]>([]);
  let plan = $state.raw<SetupPlan>();
  let report = $state.raw<SetupReport>();
  let proofs = $state.raw<HookProof[]>();
  let undone = $state.raw<UndoReport>();
  let heading: HTMLElement;

  const clients = $derived(agents.value?.clients);
  const choices = $derived(choose(clients?.flatMap(entries).filter(({ id }) => picked.includes(id)) ?? []));
  const wentWrong = $derived(step === "Done" && (report?.problems.length || proofs?.some((proof) => proof.failure)));

  const title = $derived.by(() => {
    if (wentWrong) return "Part of the setup did not work";
    return step === "Done" && proofs?.some((proof) => proof.step_left) ? "Handrail is almost set up" : HEADINGS[step][0];
  });

  async function look() {
    scans.load(invoke("scan_servers"));
    await agents.load(invoke("agents_survey"));
    const wanting = clients?.flatMap(entries).filter((entry) => entry.standing === "off" || needsRepair(entry));
    picked = wanting?.filter((entry) => entry.isAdvised).map(({ id }) => id) ?? [];
  }
  onMount(look);
  $effect(() => {
    if (step) heading.focus();
  });

  const review = () => working.run(async () => ([plan, step] = [await invoke("agents_plan", { choices }), "Review"]));

  const apply = () =>
    working.run(async () => {
      [report, proofs, undone] = [await invoke("agents_apply", { choices }), undefined, undefined];
      step = "Done";
      proofs = await invoke("agents_prove");
      await invoke("rules_start_with", { maps });
    });

  const undo = () =>
    working.run(async () => {
      [undone, step] = [await invoke("agents_undo"), "Agents"];
      await look();
    });

  function skip() {
    localStorage.setItem("setup", "skipped");
    app.place = "inbox";
  }
</script>

<div class="setup">
  <main>
    <div class="stack column">
      <header class="row">
        <img src={logo} alt="" width="48" height="48" />
        <div class="grow">
          <h1 tabindex="-1" bind:this={heading}>{title}</h1>
          <p class="quiet">{step === "Done" ? report?.restart.join(" ") : HEADINGS[step][1]}</p>
        </div>
      </header>
      <Banner text={agents.error ?? working.error ?? scans.error} />
      {#if step === "Agents"}
        {#if undone}<Undone report={undone} />{/if}
        {#if clients}<PickAgents {clients} scans={scans.value ?? []} bind:picked onlook={look} />{/if}
      {:else if step === "Rules"}
        <PickRules bind:maps />
      {:else if step === "Review" && plan}
        <Changes {plan} />
      {:else}
        {#each report?.problems ?? [] as { file, message }, index (index)}<Banner text="{app.short(file)} was left alone: {message}" />{/each}
        {#if proofs}<Proofs bind:proofs />{:else}<p class="card padded quiet" role="status">Testing each hook…</p>{/if}
        <div class="card list"><DesktopSettings /></div>
        {#if choices.prompt_hooks?.length}<Learning />{/if}
      {/if}
    </div>
  </main>
  <footer>
    <div class="row column">
      <ol class="row grow small" aria-label="Steps">
        {#each STEPS as name (name)}<li aria-current={name === step ? "step" : undefined}>{name}</li>{/each}
      </ol>
      {#if step === "Agents"}
        <button class="plain" onclick={skip}>Not now</button>
        <button class="large" disabled={working.busy || picked.length === 0} onclick={apply}>Set up in one click</button>
        <button class="large primary" disabled={picked.length === 0} onclick={() => (step = "Rules")}>Continue</button>
      {:else if step === "Rules"}
        <button class="large" onclick={() => (step = "Agents")}>Back</button>
        <button class="large primary" disabled={working.busy} onclick={review}>Continue</button>
      {:else if step === "Review"}
        <button class="large" onclick={() => (step = "Rules")}>Back</button>
        <button class="large primary" disabled={working.busy} onclick={apply}>Apply</button>
      {:else}
        <button class="large" disabled={working.busy || !report?.changes.length} onclick={undo}>Undo setup</button>
        <button class="large primary" disabled={working.busy} onclick={() => (app.place = "inbox")}>Finish</button>
      {/if}
    </div>
  </footer>
</div>

<style>
  .setup { display: flex; flex-direction: column; height: 100vh; }
  main { flex: 1; padding: 32px 24px; overflow-y: auto; }
  .column { max-width: 720px; margin: 0 auto; }
  main .column, header { gap: 16px; }
  header { margin-bottom: 6px; }
  footer { padding: 14px 24px; border-top: 1px solid var(--line); background: var(--card); }
  ol { gap: 14px; color: var(--quiet); }
  li[aria-current] { color: var(--accent); font-weight: 620; }
</style>
