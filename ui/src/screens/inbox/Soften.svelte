<!-- Offers to make a nudge of a rule that the person keeps approving. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Prose from "../../components/Prose.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { Rulebook } from "../../lib/types";

  const ENOUGH_APPROVALS = 5;
  const book = new Loaded<Rulebook>();
  const changing = new Task();

  const declined = $derived(app.inbox.value?.standing.keep_asking);
  const approved = $derived(app.facets.value?.rules.filter(({ rule, approvals }) => approvals >= ENOUGH_APPROVALS && declined?.includes(rule) === false) ?? []);
  const wanted = $derived(approved.map(({ rule }) => rule).join());
  $effect(() => {
    if (wanted) book.load(invoke("rules_list", { projects: [] }));
  });

  const offers = $derived.by(() => {
    const maps = [...(book.value?.own ?? []), ...(book.value?.shipped ?? [])].filter((map) => map.optional?.list !== null);
    const rules = maps.flatMap((map) => map.rules.map((rule) => ({ ...rule, map: map.id, key: `${map.id}/${rule.id}` })));
    return approved.flatMap(({ rule: key, approvals }) => {
      const rule = rules.find((rule) => rule.key === key);
      return rule?.response === "ask" && !rule.learning && !rule.protects_handrail ? [{ ...rule, approvals }] : [];
    });
  });

  const soften = (map: string, rule: string) =>
    changing.run(async () => {
      await invoke("rules_soften", { map, rule });
      app.say("It is a nudge now. You can change that under Rules.");
      await book.load(invoke("rules_list", { projects: [] }));
    });
</script>

{#if offers.length > 0}
  <section class="stack tight">
    <h2>Asked too often?</h2>
    <Banner text={changing.error} />
    <div class="card list">
      {#each offers as { key, map, id, text, approvals } (key)}
        <div class="row">
          <div class="grow wrap-anywhere">
            <strong><Prose {text} /></strong>
            <p class="quiet small">
              You approved this {approvals.toLocaleString()} times in a row. As a nudge it would run at once, in every project, and the agent would be told.
            </p>
          </div>
          <button class="plain" onclick={() => changing.run(() => invoke("inbox_change", { change: { change: "keep_asking", rule: key } }))}>
            Keep asking
          </button>
          <button onclick={() => soften(map, id)}>Make it a nudge</button>
        </div>
      {/each}
    </div>
  </section>
{/if}
