<script lang="ts">
  import type { Compared, Comparison, Operator, RuleForm } from "../../lib/types";
  import Segments from "../Segments.svelte";
  import Text from "../Text.svelte";
  import Part from "./Part.svelte";
  import Remove from "./Remove.svelte";

  let { form = $bindable(), fields, isFirst }: { form: RuleForm; fields: string[]; isFirst: boolean } = $props();

  const SUBJECTS: Record<Compared, string> = {
    record: "the field",
    row: "any row’s field",
    command: "the command",
    path: "the file’s path",
    added: "the added text",
    removed: "the removed text",
    url: "the web address",
    app: "the server",
  };
  const FOR_TEXT = { is: "is", is_not: "is not", contains: "contains", lacks: "does not contain", starts_with: "starts with", ends_with: "ends with" };
  const FOR_FIELDS: Record<Operator, string> = {
    ...FOR_TEXT,
    above: "is more than",
    at_least: "is at least",
    below: "is less than",
    at_most: "is at most",
    missing: "is missing",
  };
  const MOST_OFFERED = 6;
  const id = $props.id();
  const operators: (HTMLElement | null)[] = $state([]);

  const hasField = ({ subject }: Comparison) => subject === "record" || subject === "row";
  const names = $derived({
    record: fields.filter((field) => !field.includes("[")),
    row: fields.flatMap((field) => field.split(`${form.each}[].`).slice(1)),
  });

  /** A field such as `lines[].amount` is one of each row of the list `lines`. */
  function pick(comparison: Comparison, path: string, index: number) {
    operators[index]?.focus();
    const [list = "", field] = path.split("[].");
    if (field === undefined) [comparison.subject, comparison.field] = ["record", path];
    else [comparison.subject, comparison.field, form.each] = ["row", field, list];
  }

  function keepOperatorPossible(comparison: Comparison) {
    if (!hasField(comparison) && !(comparison.operator in FOR_TEXT)) comparison.operator = "contains";
  }
</script>

{#each form.comparisons as comparison, index (comparison)}
  {const number = $derived(index + 1)}
  <Part lead={index === 0 && isFirst ? "When" : index > 0 && form.any ? "or" : "and"}>
    <select
      aria-label="Subject {number}"
      bind:value={() => comparison.subject, (subject) => ((comparison.subject = subject), keepOperatorPossible(comparison))}
    >
      {#each Object.entries(SUBJECTS) as [subject, words] (subject)}<option value={subject}>{words}</option>{/each}
    </select>
    {#if hasField(comparison)}
      <input
        type="text"
        class="mono"
        aria-label="Field {number}"
        placeholder="Its name"
        list="{id}-{comparison.subject}"
        spellcheck="false"
        autocapitalize="off"
        bind:value={comparison.field}
      />
    {/if}
    <select aria-label="Comparison {number}" bind:this={operators[index]} bind:value={comparison.operator}>
      {#each Object.entries(hasField(comparison) ? FOR_FIELDS : FOR_TEXT) as [operator, words] (operator)}<option value={operator}>{words}</option>{/each}
    </select>
    {#if comparison.operator !== "missing"}
      <input type="text" class="mono" aria-label="Value {number}" placeholder="Value" spellcheck="false" autocapitalize="off" bind:value={comparison.value} />
    {/if}
    <Remove label="comparison {number}" onclick={() => form.comparisons.splice(index, 1)} />
  </Part>
  {#if hasField(comparison) && !comparison.field && fields.length > 0}
    <Part lead="">
      <span class="quiet small">Seen:</span>
      {#each fields.slice(0, MOST_OFFERED) as path (path)}<button class="pill mono" onclick={() => pick(comparison, path, index)}>
          <Text text={path} />
        </button>{/each}
    </Part>
  {/if}
{/each}
{#if form.comparisons.some(({ subject }) => subject === "row")}
  <Part lead="">
    <label class="row">in the list <input type="text" class="mono" placeholder="Its name" spellcheck="false" bind:value={form.each} /></label>
  </Part>
{/if}
{#if form.comparisons.length > 1}
  <Part lead=""><Segments label="How the comparisons combine" options={[[false, "All must be true"], [true, "One is enough"]]} bind:value={form.any} /></Part>
{/if}
{#each Object.entries(names) as [subject, list] (subject)}
  <datalist id="{id}-{subject}">{#each list as name, index (index)}<option value={name}></option>{/each}</datalist>
{/each}

<style>
  select { flex: none; width: 150px; }
  input { flex: 1 1 90px; width: 90px; }
</style>
