<!-- "This was wrong". A rule that is the person's to change is fixed here. Any other is reported to its owner. -->
<script lang="ts">
  import ActionView from "../../components/ActionView.svelte";
  import Banner from "../../components/Banner.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Diff from "../../components/Diff.svelte";
  import Mark from "../../components/Mark.svelte";
  import ReportForm from "../../components/offers/ReportForm.svelte";
  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { readUnified } from "../../lib/diff";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { Check, Finding, OfferView, OverrideReport } from "../../lib/types";

  let { id, onclose }: { id: string; onclose: () => void } = $props();

  const name = $props.id();
  const loaded = new Loaded<Check>();
  const fixes = new Loaded<{ rule: string; view: OfferView }>();
  const fixing = new Task();
  let pickedRule = $state<string>();
  let pickedChange = $state<string>();

  const key = ({ map, rule }: Finding) => `${map}/${rule}`;
  const check = $derived(loaded.value);
  const fired = $derived(check ? [...check.findings, ...(check.paused ?? []), ...(check.monitored ?? [])] : []);
  const finding = $derived(fired.find((it) => key(it) === pickedRule) ?? fired[0]);
  const rule = $derived(finding?.source === "user" || finding?.source === "project" ? key(finding) : undefined);
  const view = $derived(fixes.value?.rule === rule ? fixes.value?.view : undefined);
  const changes = $derived(view?.changes ?? []);
  const change = $derived(changes.find((it) => it.id === pickedChange) ?? changes.find((it) => it.is_for_kind) ?? changes[0]);

  // An ask can be on show before its check has been indexed.
  $effect(() => void (app.indexed, loaded.value || loaded.load(invoke("activity_check", { id }).then((detail) => detail.check))));
  const derive = (rule: string) => fixes.load(invoke("offers_fixes", { check: id, rule }).then((view) => ({ rule, view })));
  $effect(() => void (rule && derive(rule)));

  const fix = (rule: string, change: string) =>
    fixing.run(async () => {
      await invoke("offers_fix", { check: id, rule, change }).catch((error) => derive(rule).then(() => Promise.reject(error)));
      const isWaiting = app.inbox.value?.asks.some((ask) => ask.id === id && ask.state === "open");
      app.say(`The rule is changed.${isWaiting ? " This ask still needs your answer." : ""}`);
      onclose();
    });

  const report = (report: OverrideReport) => invoke("offers_report", { check: id, ...report }).then(({ message }) => app.say(message));
</script>

<Dialog title="This was wrong" {onclose}>
  <Banner text={loaded.error ?? fixes.error} />
  {#if check}
    <ActionView action={check.action} />
    <fieldset class="stack tight">
      <legend>{fired.length > 1 ? "Which rule was wrong?" : "The rule"}</legend>
      {#each fired as it, index (index)}
        <label class="row top">
          {#if fired.length > 1}<input type="radio" name="{name}-rule" checked={it === finding} onchange={() => (pickedRule = key(it))} />{/if}
          <Mark verdict={it.response} /><span class="grow wrap-anywhere"><Prose text={it.text} /></span>
        </label>
      {/each}
    </fieldset>
    {#if !rule}
      {const decision = $derived({ ...check, findings: finding ? [finding] : [], paused: [], monitored: [], learning: [] })}
      <ReportForm {decision} send={report} {onclose} />
    {:else if view}
      {#if change}
        <fieldset>
          <legend>From now on</legend>
          <div class="card list">
            {#each changes as it (it.id)}
              <label class="row">
                <input type="radio" {name} checked={it === change} onchange={() => (pickedChange = it.id)} />
                <span class="grow wrap-anywhere"><Prose text={it.summary} /></span>
              </label>
            {/each}
          </div>
        </fieldset>
        <details>
          <summary class="small">The change to <Text text={app.short(view.file)} /></summary>
          <Diff title={app.short(view.file)} lines={readUnified(change.diff).slice(1)} unfolded />
        </details>
      {/if}
      {#each view.notes as text, index (index)}<Banner tone="info" {text} />{/each}
      <Banner text={fixing.error} />
      <div class="row buttons">
        <button onclick={onclose}>Cancel</button>
        {#if change}<button class="primary" disabled={fixing.busy} onclick={() => fix(rule, change.id)}>Change the rule</button>{/if}
      </div>
    {/if}
  {/if}
</Dialog>

<style>
  .top > input { margin-top: 2px; }
  summary { margin-bottom: 6px; }
  .buttons { justify-content: flex-end; }
</style>
