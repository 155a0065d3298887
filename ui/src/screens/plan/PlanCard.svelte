<script lang="ts">
  import ActionView from "../../components/ActionView.svelte";
  import Banner from "../../components/Banner.svelte";
  import CodeBox from "../../components/CodeBox.svelte";
  import Diff from "../../components/Diff.svelte";
  import FindingView from "../../components/FindingView.svelte";
  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import { app } from "../../lib/app.svelte";
  import { readUnified } from "../../lib/diff";
  import type { PlanCall } from "../../lib/types";
  import { baseName, sentence, when } from "../../lib/words";

  interface Props {
    call: PlanCall;
    number: number;
    isChosen: boolean;
    isRunning: boolean;
    busy: boolean;
    onchoose: (on: boolean) => void;
  }
  let { call, number, isChosen, isRunning, busy, onchoose }: Props = $props();

  const RESULTS = { done: ["good", "Ran"], failed: ["bad", "Failed"], sent: ["", "Sent, no answer"] } as const;
  const { decision, result } = $derived(call);
  const title = $derived((decision.effect ?? "a write").replace(/^./, (first) => first.toUpperCase()));
</script>

<section class="card list" aria-label="Call {number}">
  <label class="row">
    {#if !result}
      <input type="checkbox" aria-label="Choose call {number}" checked={isChosen} disabled={busy} onchange={(event) => onchoose(event.currentTarget.checked)} />
    {/if}
    <span class="grow wrap-anywhere">
      <strong>{number}. <Text text={app.short(title)} /></strong>
      <span class="quiet small origin"><Text text="{call.server} · {app.agentName(call.agent)} · {baseName(call.folder)} · {when(call.time)}" /></span>
    </span>
    {#if isRunning}
      <span class="tag">Running…</span>
    {:else if result}
      <span class="tag {RESULTS[result.state][0]}">{RESULTS[result.state][1]}</span>
    {:else}
      <span class={["tag", { bad: decision.risk === "high" }]}>{decision.risk === "high" ? "High" : "Medium"} risk</span>
    {/if}
  </label>
  <div class="stack">
    {#if !result}
      {#each call.diffs as { path, diff, note }, index (index)}
        <Diff title={app.short(path)} lines={diff ? readUnified(diff).slice(diff.includes("\n@@") ? 1 : 0) : []} />
        {#if note}<p class="quiet small"><Prose text={note} /></p>{/if}
      {/each}
    {:else if result.state === "sent"}
      {#if !isRunning}<p class="quiet">It may have run. Look at the server’s data: Handrail will not send it again.</p>{/if}
    {:else if result.text}
      <CodeBox label="Result"><pre><Text text={result.text.trimEnd()} /></pre></CodeBox>
    {/if}
    {#if result || call.diffs.length > 0}
      <details>
        <summary class="small">The exact call</summary>
        <ActionView action={call.action} />
      </details>
    {:else}
      <ActionView action={call.action} />
    {/if}
    {#if !result}
      {#if decision.reason}<p class="quiet small">Why it is a write: <Prose text={sentence(decision.reason)} /></p>{/if}
      {#each decision.findings as finding, index (index)}
        <FindingView {finding} note={finding.response === "ask" && finding.source !== "team" ? "Running it is your approval" : undefined} />
      {/each}
      {#each decision.errors ?? [] as text, index (index)}<Banner {text} />{/each}
    {/if}
  </div>
</section>

<style>
  .origin { display: block; }
  pre { padding: 8px 12px; white-space: pre-wrap; overflow-wrap: anywhere; }
  details[open] summary { margin-bottom: 8px; }
</style>
