<!-- Where a tool keeps each of a map's fields. `paths` are its arguments, offered as one types. -->
<script lang="ts">
  import type { FieldSource } from "../lib/types";

  let { fields = $bindable(), paths }: { fields: FieldSource[]; paths: string[] } = $props();

  const id = $props.id();
</script>

<div class="fields">
  {#each fields as source (source.field)}
    <code class="wrap-anywhere">{source.field}</code>
    <select aria-label="Source of {source.field}" bind:value={source.is_expression}>
      <option value={false}>Argument</option>
      <option value={true}>Formula</option>
    </select>
    <input
      type="text"
      class="mono"
      aria-label="Where {source.field} is"
      list={source.is_expression ? undefined : id}
      placeholder={source.is_expression ? "Such as args.quantity * args.price" : "By its name"}
      spellcheck="false"
      autocapitalize="off"
      bind:value={source.from}
    />
  {/each}
</div>
<datalist {id}>{#each paths as path (path)}<option value={path}></option>{/each}</datalist>

<style>
  .fields { display: grid; grid-template-columns: fit-content(30%) auto minmax(0, 1fr); align-items: center; gap: 8px; }

  @media (max-width: 600px) { .fields { grid-template-columns: auto minmax(0, 1fr); } code { grid-column: 1 / -1; margin-bottom: -4px; } }
</style>
