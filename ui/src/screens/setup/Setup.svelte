<!-- One page and one button. Whatever is ticked when it opens is a good start. -->
<script lang="ts">
  import { onMount } from "svelte";

  import logo from "../../../../icons/icon.svg";
  import Banner from "../../components/Banner.svelte";
  import Mark from "../../components/Mark.svelte";
  import Prose from "../../components/Prose.svelte";
  import Setting from "../../components/Setting.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { HookProof, ServerScan, SetupPlan, SetupReport, Survey, UndoReport } from "../../lib/types";
  import { count } from "../../lib/words";
  import Changes from "../agents/Changes.svelte";
  import { choose, entries, needsRepair } from "../agents/entries";
  import Proofs from "../agents/Proofs.svelte";
  import { restartOnce } from "../agents/report";
  import Undone from "../agents/Undone.svelte";
  import Learning from "../corrections/Learning.svelte";
  import DesktopSettings from "../DesktopSettings.svelte";
  import { OwnRules } from "./own.svelte";
  import PickAgents from "./PickAgents.svelte";
  import PickOwnRules from "./PickOwnRules.svelte";
  import PickStarters from "./PickStarters.svelte";
  import PickTeam from "./PickTeam.svelte";

  const MOST_SHOWN = 5;
  const agents = new Loaded<Survey>();
  const scans = new Loaded<ServerScan[]>();
  const plan = new Loaded<SetupPlan>();
  const own = new OwnRules();
  const working = new Task();
  let picked = $state<string[]>([]);
  let maps = $state<string[]>([]);
  let startsAtLogin = $state(true);
  let hasAddedLoginItem = false;
  let showsChanges = $state(false);
  let report = $state.raw<SetupReport>();
  let proofs = $state.raw<HookProof[]>();
  let undone = $state.raw<UndoReport>();

  const clients = $derived(agents.value?.clients);
  const choices = $derived(choose(clients?.flatMap(entries).filter(({ id }) => picked.includes(id)) ?? []));
  const active = $derived(own.added.filter((rule) => rule.is_active));
  const title = $derived.by(() => {
    if (!report) return "Welcome to Handrail";
    if (!proofs && working.busy) return "Setting up…";
    if (working.error || report.problems.length + own.problems.length > 0 || proofs?.some((proof) => proof.failure)) return "Part of the setup did not work";
    return proofs?.some((proof) => proof.step_left) ? "Handrail is almost set up" : "Handrail is set up";
  });

  async function look() {
    scans.load(invoke("scan_servers"));
    own.look();
    await agents.load(invoke("agents_survey"));
    const wanting = clients?.flatMap(entries).filter((entry) => entry.standing === "off" || needsRepair(entry));
    picked = wanting?.filter((entry) => entry.isAdvised).map(({ id }) => id) ?? [];
  }
  onMount(look);
  $effect(() => void (showsChanges && !report && plan.load(invoke("agents_plan", { choices }))));

  async function setLoginItem() {
    const wasOn = (await invoke("settings")).starts_at_login;
    if (wasOn !== startsAtLogin) await invoke("settings_start_at_login", { on: startsAtLogin });
    hasAddedLoginItem = startsAtLogin && !wasOn;
  }

  const apply = () =>
    working.run(async () => {
      [report, proofs, undone] = [await invoke("agents_apply", { choices }), undefined, undefined];
      await own.save();
      // The hooks are tested even if one of these fails.
      await invoke("rules_start_with", { maps }).finally(setLoginItem).finally(async () => (proofs = await invoke("agents_prove")));
    });

  const undo = () =>
    working.run(async () => {
      [undone, report] = [await invoke("agents_undo"), undefined];
      if (hasAddedLoginItem) await invoke("settings_start_at_login", { on: false });
      await look();
    });

  function skip() {
    localStorage.setItem("setup", "skipped");
    app.place = "home";
  }
</script>

{#snippet choosing()}
  {#if undone}
    <Undone report={undone} />
    {#if own.added.length + maps.length > 0}<Banner tone="info" text="The rules that you added are kept. You can delete them under Rules." />{/if}
  {/if}
  <section class="stack tight">
    <h2>Your rules</h2>
    <p class="quiet">The built-in rules are always on: they guard your files, git history, databases and secrets. Add those that you have already written.</p>
    <PickOwnRules {own} />
  </section>
  <section class="stack tight">
    <h2>Your agents</h2>
    {#if clients}<PickAgents {clients} scans={scans.value ?? []} bind:picked onlook={look} />{/if}
  </section>
  <section class="stack tight">
    <h2>This computer</h2>
    <div class="card list">
      <Setting title="Start at login" text="Rules apply even when Handrail is closed, but then it cannot ask you.">
        <input type="checkbox" role="switch" bind:checked={startsAtLogin} />
      </Setting>
    </div>
    <PickTeam />
  </section>
  <details>
    <summary>Add starter rules</summary>
    <div class="stack"><PickStarters bind:maps /></div>
  </details>
  <details bind:open={showsChanges}>
    <summary>See what changes in your agents’ files</summary>
    <div class="stack">
      <Banner text={plan.error} />
      {#if plan.value}<Changes plan={plan.value} />{/if}
    </div>
  </details>
{/snippet}

{#snippet done({ problems }: SetupReport)}
  {#each problems as { file, message }, index (index)}<Banner text="{app.short(file)} was left alone: {message}" />{/each}
  {#if proofs}<Proofs bind:proofs />{:else if working.busy}<p class="card padded quiet" role="status">Testing each hook…</p>{/if}
  {#if own.added.length > 0}
    <section class="card list">
      <h2>{count(active.length, "rule of yours is", "rules of yours are")} active</h2>
      {#each active.slice(0, MOST_SHOWN) as rule, index (index)}
        <p class="row"><Mark verdict={rule.response} /><span class="grow wrap-anywhere"><Prose text={rule.text} /></span></p>
      {/each}
      {#if active.length > MOST_SHOWN}<p class="quiet">The rest are under Rules.</p>{/if}
      {#if own.added.length > active.length}
        <p class="quiet">
          {count(own.added.length - active.length, "more is", "more are")} on trial, and cannot block anything yet. See Rules for what each needs.
        </p>
      {/if}
    </section>
  {/if}
  {#if !working.busy}
    <div class="card list"><DesktopSettings /></div>
    {#if choices.prompt_hooks?.length}<Learning />{/if}
  {/if}
{/snippet}

<div class="setup">
  <!-- Each page starts at its top, with the focus on its heading. -->
  {#key !report}
    <main>
      <div class="stack column">
        <header class="row">
          <img src={logo} alt="" width="48" height="48" />
          <div class="grow">
            <h1 tabindex="-1" {@attach (heading) => heading.focus()}>{title}</h1>
            <p class={{ quiet: !report }}>
              {report ? restartOnce(report.restart) : "It checks what your agents are about to do, and stops them or asks you when a rule says so."}
            </p>
          </div>
        </header>
        <Banner text={agents.error ?? scans.error} />
        {#each own.problems as text, index (index)}<Banner {text} />{/each}
        {#if report}{@render done(report)}{:else}{@render choosing()}{/if}
      </div>
    </main>
  {/key}
  <footer>
    <div class="stack tight column">
      <Banner text={working.error} />
      <div class="row">
        <span class="grow quiet small">{report ? "" : "Each file is backed up first, and one click undoes it."}</span>
        {#if report}
          <button class="large" disabled={working.busy || report.changes.length === 0} onclick={undo}>Undo setup</button>
          <button class="large primary" disabled={working.busy} onclick={() => (app.place = "home")}>Finish</button>
        {:else}
          <button class="plain" onclick={skip}>Not now</button>
          <button class="large primary" disabled={working.busy || picked.length === 0 || !own.offered} onclick={apply}>Set up Handrail</button>
        {/if}
      </div>
    </div>
  </footer>
</div>

<style>
  /* It keeps a toast off the buttons. */
  :global(:root:has(.setup)) { --bottom-bar: 60px; }
  .setup { display: flex; flex-direction: column; height: 100vh; }
  main { position: relative; flex: 1; padding: 28px 24px; overflow-y: auto; }
  .column { max-width: 720px; margin: 0 auto; }
  main .column { gap: 20px; }
  header { gap: 16px; }
  summary { font-weight: 560; }
  details > div { margin-top: 10px; }
  footer { padding: 14px 24px; border-top: 1px solid var(--line); background: var(--card); }
</style>
