<!-- What `handrail doctor` finds. -->
<script lang="ts">
  import Banner from "../components/Banner.svelte";
  import Setting from "../components/Setting.svelte";
  import Prose from "../components/Prose.svelte";
  import { invoke } from "../lib/api";
  import { app } from "../lib/app.svelte";
  import { Task } from "../lib/loading.svelte";
  import type { Diagnosis } from "../lib/types";
  import { count } from "../lib/words";

  const LEVELS = { ok: "OK", warning: "Warning", problem: "Problem" };
  const working = new Task();
  let results = $state.raw<Diagnosis[]>();

  const check = () =>
    working.run(async () => {
      results = undefined;
      results = await invoke("doctor");
    });
  const save = () => working.run(async () => app.say(`Saved a redacted report to ${app.short(await invoke("doctor_report"))}`));

  const summary = $derived.by(() => {
    if (working.busy) return "Checking…";
    if (!results) return "Tests each agent’s hook, notifications, the keychain, your rules and the journal.";
    const found = (["problem", "warning"] as const).map((level) => count(results?.filter((it) => it.level === level).length ?? 0, level));
    return `Found ${found.join(" and ")}.`;
  });
</script>

<section class="card list" aria-label="Diagnostics">
  <Setting as="div" title="Check that Handrail works" text={summary}>
    <button disabled={working.busy} onclick={save}>Save a report</button>
    <button disabled={working.busy} onclick={check}>Run checks</button>
  </Setting>
  {#if working.error}<div><Banner text={working.error} /></div>{/if}
  {#each results ?? [] as { area, level, message, fix }, index (index)}
    <div class="row top result">
      <span class="level"><span class="tag {level}">{LEVELS[level]}</span></span>
      <strong class="area">{area}</strong>
      <div class="grow wrap-anywhere">
        <p><Prose text={message} /></p>
        {#if fix}<p class="quiet small"><Prose text={fix} /></p>{/if}
      </div>
    </div>
  {/each}
</section>

<style>
  .result { min-height: 0; padding-block: 8px; }
  .level { flex: none; width: 72px; }
  .area { flex: none; width: 96px; text-transform: capitalize; }
  .ok { background: var(--accent-wash); color: var(--accent); }
  .warning { background: var(--ask-wash); color: var(--ask); }
  .problem { background: var(--stop-wash); color: var(--stop); }
</style>
