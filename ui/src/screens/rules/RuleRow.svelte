<script lang="ts">
  import type { Snippet } from "svelte";

  import Mark from "../../components/Mark.svelte";
  import Prose from "../../components/Prose.svelte";
  import { app } from "../../lib/app.svelte";
  import type { BookMap, BookRule, Readiness, Source } from "../../lib/types";
  import { count } from "../../lib/words";
  import GrantRow from "../inbox/GrantRow.svelte";

  let { map, source, rule, children }: { map: BookMap; source: Source; rule: BookRule; children?: Snippet } = $props();

  const JUDGED: Record<Readiness, [tone: string, words: string]> = {
    active: ["good", "Active, judged"],
    instant_only: ["waits", "Instant check only"],
    inactive: ["waits", "Inactive: needs a judge"],
    untrusted: ["waits", "Inactive until trusted"],
  };
  /** The first reason why it does not do all that it says. */
  const [tone, status] = $derived.by(() => {
    const yieldsToModes = source !== "team" && !rule.protects_handrail;
    if (!rule.response) return ["", "Off"];
    if (rule.is_faulty) return ["waits", rule.response === "nudge" ? "Inactive: has an error" : "Has an error, so it asks"];
    if (rule.readiness === "inactive" || rule.readiness === "untrusted") return JUDGED[rule.readiness];
    if (rule.learning) return ["", "On trial"];
    if (yieldsToModes && app.inbox.value?.standing.pause?.until) return ["waits", "Paused"];
    if (yieldsToModes && app.modes.monitor) return ["waits", "Only monitored"];
    return rule.readiness ? JUDGED[rule.readiness] : ["good", "Active"];
  });
  const hits = $derived(app.facets.value?.rules.find((counted) => counted.rule === `${map.id}/${rule.id}`)?.hits ?? 0);
  const grants = $derived(
    (app.inbox.value?.standing.grants ?? [])
      .filter((grant) => grant.source === source && grant.map === map.id && grant.rule === rule.id)
      .filter((grant) => source !== "project" || grant.project === map.place),
  );
</script>

<div class="row rule">
  <Mark verdict={rule.response ?? "allow"} />
  <div class="grow wrap-anywhere">
    <p class={{ quiet: !rule.response }}><Prose text={rule.text} /></p>
    {#if source !== "builtin" && !rule.is_faulty}<p class="quiet small">Applies to <Prose text={rule.reach} /></p>{/if}
  </div>
  {#if rule.protects_handrail}<span class="tag">Protects Handrail</span>{/if}
  {#if rule.response !== rule.default_response}<span class="tag good">Changed</span>{/if}
  <!-- A built-in rule's menu says whether it is on. -->
  {#if source !== "builtin" || tone === "waits"}<span class="tag {tone}">{status}</span>{/if}
  <span class="quiet small numbers">{hits ? count(hits, "hit") : "No hits"}</span>
  {#if children}<span class="row controls">{@render children()}</span>{/if}
</div>
{#each grants as grant (grant.id)}<div class="granted"><GrantRow {grant} /></div>{/each}

<style>
  div.granted { padding-block: 0 8px; border-top: 0; }
  .rule { min-height: 44px; padding-block: 6px; }
  .controls { flex: none; gap: 0; }
</style>
