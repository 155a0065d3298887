<!-- One choice of a few, side by side. Underneath they are radio buttons, so the arrow keys work. -->
<script lang="ts" generics="Value">
  let { label, options, value = $bindable() }: { label: string; options: [Value, string][]; value: Value } = $props();

  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as [option, text] (text)}
    <label><input type="radio" {name} value={option} bind:group={value} />{text}</label>
  {/each}
</div>

<style>
  div { display: inline-flex; flex: none; width: fit-content; padding: 2px; border-radius: 8px; background: var(--hover); }
  label { position: relative; padding: 3px 11px; border-radius: 6px; color: var(--quiet); font-weight: 540; }
  label:has(:checked) { background: var(--card); box-shadow: 0 0 0 1px var(--line); color: var(--text); }
  label:has(:focus-visible) { outline: 2px solid var(--accent); }
  label input { position: absolute; inset: 0; width: 100%; height: 100%; opacity: 0; }

  @media (max-width: 600px) { div { flex-wrap: wrap; width: 100%; } label { flex: 1 1 auto; padding-block: 9px; text-align: center; } }
</style>
