<!-- A list, one item a line: a pattern may have commas and spaces in it. -->
<script lang="ts">
  let { label, hint, list = $bindable() }: { label: string; hint: string; list: string[] } = $props();
</script>

<label class="field">
  <span>{label}</span>
  <textarea
    class="mono"
    rows={Math.min(Math.max(list.length, 1), 8)}
    spellcheck="false"
    bind:value={() => list.join("\n"), (text) => (list = text ? text.split("\n") : [])}
  ></textarea>
  <span class="quiet small">{hint}</span>
</label>

<style>
  textarea { padding-block: 5px; resize: none; }
</style>
