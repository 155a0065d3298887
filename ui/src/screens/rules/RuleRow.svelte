<script lang="ts">
  import type { Snippet } from "svelte";

  import Mark from "../../components/Mark.svelte";
  import Text from "../../components/Text.svelte";
  import { app } from "../../lib/app.svelte";
  import type { BookMap, BookRule, Readiness, Source } from "../../lib/types";
  import { count } from "../../lib/words";
  import GrantRow from "../inbox/GrantRow.svelte";

  let { map, source, rule, children }: { map: BookMap; source: Source; rule: BookRule; children?: Snippet } = $props();

  const JUDGED: Record<Readiness, string> = {
    active: "Judged",
    instant_only: "Instant check only",
    inactive: "Inactive: needs a judge",
    untrusted: "Inactive until trusted",
  };
  const hits = $derived(app.facets.value?.rules.find((counted) => counted.rule === `${map.id}/${rule.id}`)?.hits ?? 0);
  const grants = $derived(
    (app.inbox.value?.standing.grants ?? [])
      .filter((grant) => grant.source === source && grant.map === map.id && grant.rule === rule.id)
      .filter((grant) => source !== "project" || grant.project === map.place),
  );
</script>

<div class="row rule">
  <Mark verdict={rule.response ?? "allow"} />
  <span class={["grow wrap-anywhere", { quiet: !rule.response }]}><Text text={rule.text} /></span>
  {#if rule.is_faulty}<span class="tag waits">{rule.response === "nudge" ? "Inactive: has an error" : "Has an error, so it asks"}</span>{/if}
  {#if rule.learning}<span class="tag">Only counts</span>{/if}
  {#if rule.readiness}<span class="tag">{JUDGED[rule.readiness]}</span>{/if}
  {#if rule.protects_handrail}<span class="tag">Protects Handrail</span>{/if}
  {#if rule.response !== rule.default_response}<span class="tag good">Changed</span>{/if}
  <span class="quiet small numbers">{hits ? count(hits, "hit") : "No hits"}</span>
  {#if children}<span class="row controls">{@render children()}</span>{/if}
</div>
{#each grants as grant (grant.id)}<div class="granted"><GrantRow {grant} /></div>{/each}

<style>
  div.granted { padding-block: 0 8px; border-top: 0; }
  .rule { min-height: 44px; padding-block: 6px; }
  .controls { flex: none; gap: 0; }
</style>
