<!-- One choice of a few, each with a line that explains it. -->
<script lang="ts" generics="Value">
  import Prose from "./Prose.svelte";

  let { label, options, value = $bindable() }: { label: string; options: [Value, string, string?][]; value: Value } = $props();

  const name = $props.id();
</script>

<fieldset>
  <legend>{label}</legend>
  <div class="card list">
    {#each options as [option, title, text] (title)}
      <label class="row">
        <input type="radio" {name} value={option} bind:group={value} />
        <span class="grow"><strong>{title}</strong><br /><span class="quiet small"><Prose text={text ?? ""} /></span></span>
      </label>
    {/each}
  </div>
</fieldset>
