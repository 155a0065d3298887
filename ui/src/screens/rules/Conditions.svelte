<script lang="ts">
  import Icon from "../../components/Icon.svelte";
  import Segments from "../../components/Segments.svelte";
  import type { Compared, Comparison, Operator, RuleForm } from "../../lib/types";

  let { form = $bindable(), fields }: { form: RuleForm; fields: string[] } = $props();

  const SUBJECTS: Record<Compared, string> = {
    record: "A tool’s field",
    row: "A field of any row",
    command: "The command",
    path: "The file’s path",
    added: "The added text",
    removed: "The removed text",
    url: "The web address",
    app: "The server",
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
  const id = $props.id();

  const hasField = ({ subject }: Comparison) => subject === "record" || subject === "row";
  const names = $derived({
    record: fields.filter((field) => !field.includes("[")),
    row: fields.flatMap((field) => field.split(`${form.each}[].`).slice(1)),
  });

  function keepOperatorPossible(comparison: Comparison) {
    if (!hasField(comparison) && !(comparison.operator in FOR_TEXT)) comparison.operator = "contains";
  }
</script>

<fieldset>
  <legend>Conditions</legend>
  <div class="stack tight">
    {#each form.comparisons as comparison, index (comparison)}
      {const number = $derived(index + 1)}
      <div class="row">
        <select
          aria-label="Subject {number}"
          bind:value={() => comparison.subject, (subject) => ((comparison.subject = subject), keepOperatorPossible(comparison))}
        >
          {#each Object.entries(SUBJECTS) as [subject, words] (subject)}<option value={subject}>{words}</option>{/each}
        </select>
        {#if hasField(comparison)}
          <input
            type="text"
            class="grow mono"
            aria-label="Field {number}"
            placeholder="Field’s name"
            list="{id}-{comparison.subject}"
            spellcheck="false"
            bind:value={comparison.field}
          />
        {/if}
        <select aria-label="Comparison {number}" bind:value={comparison.operator}>
          {#each Object.entries(hasField(comparison) ? FOR_FIELDS : FOR_TEXT) as [operator, words] (operator)}<option value={operator}>{words}</option>{/each}
        </select>
        {#if comparison.operator !== "missing"}
          <input type="text" class="grow mono" aria-label="Value {number}" placeholder="Value" spellcheck="false" bind:value={comparison.value} />
        {/if}
        <button class="plain" aria-label="Remove condition {number}" onclick={() => form.comparisons.splice(index, 1)}><Icon name="close" size={14} /></button>
      </div>
    {/each}
    {#if form.comparisons.some(({ subject }) => subject === "row")}
      <label class="row">The rows are those of the list <input
          type="text"
          class="mono"
          placeholder="List’s name"
          spellcheck="false"
          bind:value={form.each}
        /></label>
    {/if}
    <div class="row">
      <button onclick={() => form.comparisons.push({ subject: "record", field: "", operator: "is", value: "" })}>
        <Icon name="plus" size={15} />Add condition
      </button>
      {#if form.comparisons.length > 1}
        <Segments label="How the conditions combine" options={[[false, "All must be true"], [true, "One is enough"]]} bind:value={form.any} />
      {/if}
    </div>
  </div>
  {#each Object.entries(names) as [subject, list] (subject)}
    <datalist id="{id}-{subject}">{#each list as name, index (index)}<option value={name}></option>{/each}</datalist>
  {/each}
</fieldset>

<style>
  select { flex: none; width: 158px; }
</style>
