<!-- The maps that ship with Handrail. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { BookMap, BookRule, Response, RuleSetting } from "../../lib/types";
  import { VERDICT_NAMES } from "../../lib/words";
  import AllowList from "./AllowList.svelte";
  import RuleRow from "./RuleRow.svelte";

  let { maps, onchange }: { maps: BookMap[]; onchange: () => Promise<void> } = $props();

  const RESPONSES = ["stop", "ask", "nudge"] as const;
  const changing = new Task();
  let listing = $state.raw<BookMap>();
  let weakening = $state.raw<{ rule: BookRule; response: Response | null }>();

  const optional = $derived(maps.filter((map) => map.optional));

  async function set(setting: RuleSetting) {
    await invoke("rules_change", { setting });
    await onchange();
    app.say("Saved. It applies from the next action.");
  }

  function respond(rule: BookRule, select: HTMLSelectElement) {
    const response = RESPONSES.find((known) => known === select.value) ?? null;
    // It shows what is true, so it moves only once the change has been made.
    select.value = rule.response ?? "off";
    if (rule.protects_handrail && response !== "stop" && response !== rule.default_response) weakening = { rule, response };
    else changing.run(() => set({ setting: "builtin", rule: rule.id, response }));
  }

  function turn(map: BookMap, on: boolean) {
    if (on && map.optional?.takes !== "flag") listing = map;
    else changing.run(() => set({ setting: "optional", map: map.id, list: on ? [] : null }));
  }
</script>

{#snippet rules(map: BookMap)}
  {#each map.rules as rule (rule.id)}
    <RuleRow {map} source="builtin" {rule}>
      <select aria-label="Response to: {rule.text}" value={rule.response ?? "off"} onchange={(event) => respond(rule, event.currentTarget)}>
        {#each RESPONSES as response (response)}<option value={response}>{VERDICT_NAMES[response]}</option>{/each}
        <option value="off">Off</option>
      </select>
    </RuleRow>
  {/each}
{/snippet}

{#if changing.error}<div class="in-view"><Banner text={changing.error} /></div>{/if}
{#if optional.length > 0}
  <section class="stack tight">
    <h2>Optional maps</h2>
    <div class="card list">
      {#each optional as map (map.id)}
        {const list = $derived(map.optional?.list)}
        {const hasList = $derived(list && map.optional?.takes !== "flag")}
        <Setting
          as="div"
          title={map.name}
          text={hasList ? `Allowed: ${list?.join(", ") || "nothing"}` : (map.description ?? (list ? null : map.rules[0]?.text))}
        >
          {#if hasList}<button class="plain" onclick={() => (listing = map)}>Edit list</button>{/if}
          <Switch label={map.name} on={Boolean(list)} onchange={(on) => turn(map, on)} />
        </Setting>
        {#if list}<div class="its-rules">{@render rules(map)}</div>{/if}
      {/each}
    </div>
  </section>
{/if}
{#each maps.filter((map) => !map.optional) as map (map.id)}
  <section class="stack tight">
    <h2>{map.name}</h2>
    <div class="card list">{@render rules(map)}</div>
  </section>
{/each}

{#if listing}
  {const map = $derived(listing)}
  <AllowList {map} onsave={(list) => set({ setting: "optional", map: map.id, list })} onclose={() => (listing = undefined)} />
{/if}
{#if weakening}
  {const { rule, response } = $derived(weakening)}
  <Confirm
    title="Weaken Handrail’s own protection?"
    text="“{rule.text}” Without this rule, an agent may be able to get around all the others."
    yes="Weaken it"
    onyes={() => set({ setting: "builtin", rule: rule.id, response })}
    onclose={() => (weakening = undefined)}
  />
{/if}

<style>
  select { width: 88px; }
  .its-rules { margin: 0 16px 12px; padding: 0 8px 0 12px; border: 0; border-radius: 7px; background: var(--inset); }
  .its-rules > :global(.row) { gap: 12px; }
  .in-view { position: sticky; z-index: 1; top: 12px; }
</style>
