<!-- Which actions break a rule. An action has to match every line. -->
<script lang="ts">
  import { tick } from "svelte";

  import { EFFECTS, type RuleForm, type ToolChoice } from "../../lib/types";
  import Icon from "../Icon.svelte";
  import Conditions from "./Conditions.svelte";
  import Part from "./Part.svelte";
  import { LISTS } from "./parts";
  import Patterns from "./Patterns.svelte";
  import Remove from "./Remove.svelte";

  interface Props {
    form: RuleForm;
    /** All that have been seen, and those of them that the rule covers. */
    tools: ToolChoice[];
    covered?: ToolChoice[];
    /** The map's own, which stand in for the tools' arguments. */
    fields: string[];
  }
  let { form = $bindable(), tools, covered, fields }: Props = $props();

  const KINDS = [
    ["shell", "a command"],
    ["edit", "an edit"],
    ["read", "a read"],
    ["fetch", "a web page"],
    ["tool", "a tool call"],
    ["payment", "a payment"],
  ] as const;
  const CHANGES = [["create", "created"], ["modify", "changed"], ["delete", "deleted"]] as const;
  const USUAL_LISTS = 3;
  let lines: HTMLElement;
  let wantsKinds = $state(false);
  let wantsChanges = $state(false);
  let showsAll = $state(false);

  const lists = $derived(LISTS.filter(([key]) => form[key].length > 0));
  const hasKinds = $derived(wantsKinds || form.on.length > 0);
  const hasChanges = $derived(wantsChanges || form.changes.length > 0);
  const hasAccess = $derived(form.access !== "write" || (form.paths.length + form.hosts.length > 0 && !hasChanges && form.adds.length === 0));
  const isNarrow = $derived(lists.some(([key]) => key !== "projects") || form.effects.length + form.changes.length + form.comparisons.length > 0);
  const shown = $derived(
    [
      form.everything && !isNarrow && "everything",
      ...lists.map(([key]) => key),
      form.effects.length > 0 && "effects",
      hasChanges && "changes",
      hasKinds && "on",
      hasAccess && "access",
    ].filter(
      Boolean,
    ),
  );
  const lead = (key: string) => (shown[0] === key ? "When" : "and");
  const seen = $derived([...new Set((covered ?? tools).flatMap((tool) => tool.arguments))]);

  // It has no meaning, and no box, without a command.
  $effect(() => void (form.direct &&= form.programs.length > 0));

  /** The focus goes to the control that has appeared. */
  async function add(change: () => unknown) {
    const controls = () => [...lines.querySelectorAll<HTMLElement>("input, select")];
    const before = controls();
    change();
    if (isNarrow) form.everything = false;
    await tick();
    const added = controls().filter((control) => !before.includes(control));
    (added.find((control) => control.matches("input")) ?? added[0])?.focus();
  }
</script>

{#snippet adder(name: string, change: () => unknown)}
  <button class="pill" aria-label="Add: {name}" onclick={() => add(change)}><Icon name="plus" size={12} />{name}</button>
{/snippet}

<div class="stack tight" bind:this={lines}>
  {#if form.everything && !isNarrow}
    <Part lead="When">an agent does anything<Remove label="every action" onclick={() => (form.everything = false)} /></Part>
  {/if}
  {#each lists as [key, name, words, example] (key)}
    <Part lead={lead(key)}>
      {words}
      <Patterns
        {name}
        {example}
        isLiteral={key === "adds" || key === "messages"}
        known={key === "tools" ? [...new Set(tools.map(({ tool }) => tool))] : []}
        bind:list={form[key]}
      />
      {#if key === "paths" && form.paths.includes(".")}<span class="quiet small">A dot stands for the whole project.</span>{/if}
      {#if key === "programs"}
        <label class="row kind quiet small"><input type="checkbox" bind:checked={() => !form.direct, (inScripts) => (form.direct = !inScripts)} />also inside
          scripts</label>
      {/if}
    </Part>
  {/each}
  {#if form.effects.length > 0}
    <Part lead={lead("effects")}>
      the action
      {#each form.effects as effect, index (index)}
        {#if index > 0}<span class="quiet">or</span>{/if}
        <span class="row effect">
          <select aria-label="Effect {index + 1}" bind:value={form.effects[index]}>
            {#if !EFFECTS.some(([name]) => name === effect)}<option value={effect}>{effect || "Choose what it does…"}</option>{/if}
            {#each EFFECTS as [name, meaning] (name)}<option value={name}>{meaning}</option>{/each}
          </select>
          <Remove label="effect {index + 1}" onclick={() => form.effects.splice(index, 1)} />
        </span>
      {/each}
    </Part>
  {/if}
  {#if hasChanges}
    <Part lead={lead("changes")}>
      a file is
      {#each CHANGES as [change, name] (change)}
        <label class="row kind"><input type="checkbox" value={change} bind:group={form.changes} onchange={() => (wantsChanges = true)} />{name}</label>
      {/each}
      <Remove label="what happens to the file" onclick={() => ([form.changes, wantsChanges] = [[], false])} />
    </Part>
  {/if}
  {#if hasKinds}
    <Part lead={lead("on")}>
      it is
      {#each KINDS as [kind, name] (kind)}
        <label class="row kind"><input type="checkbox" value={kind} bind:group={form.on} onchange={() => (wantsKinds = true)} />{name}</label>
      {/each}
      <Remove label="the kinds" onclick={() => ([form.on, wantsKinds] = [[], false])} />
    </Part>
  {/if}
  {#if hasAccess}
    <Part lead={lead("access")}>
      the agent
      <select aria-label="Reads or changes" bind:value={form.access}>
        <option value="write">changes something</option>
        <option value="read">reads</option>
        <option value="any">reads or changes</option>
      </select>
      {#if form.access === "write" && form.hosts.length > 0 && !form.on.includes("fetch")}<span class="quiet small">Fetching a page only reads.</span>{/if}
    </Part>
  {/if}
  <Conditions bind:form fields={fields.length > 0 ? fields : seen} isFirst={shown.length === 0} />
  <Part lead={shown.length + form.comparisons.length > 0 ? "" : "When"}>
    <span class="row wrap adders" data-adds>
      {#each LISTS.slice(0, USUAL_LISTS) as [key, name] (key)}{@render adder(name, () => form[key].push(""))}{/each}
      {@render adder("Comparison", () => form.comparisons.push({ subject: "record", field: "", operator: "is", value: "" }))}
      {@render adder("Effect", () => form.effects.push(""))}
      <button class="pill" aria-expanded={showsAll} onclick={() => (showsAll = !showsAll)}>Other parts…</button>
      {#if showsAll}
        {#each LISTS.slice(USUAL_LISTS) as [key, name] (key)}{@render adder(name, () => form[key].push(""))}{/each}
        {#if !hasChanges}{@render adder("New or deleted file", () => (wantsChanges = true))}{/if}
        {#if !hasAccess}{@render adder("Reads too", () => (form.access = "any"))}{/if}
        {#if !hasKinds}{@render adder("Kind", () => (wantsKinds = true))}{/if}
        {#if !form.everything && !isNarrow}{@render adder("Every action", () => (form.everything = true))}{/if}
      {/if}
    </span>
  </Part>
</div>

<style>
  .adders { gap: 5px; }
  .effect { max-width: 100%; gap: 0; }
  .effect select { max-width: 380px; }
  .kind { gap: 5px; }
</style>
