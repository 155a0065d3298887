<script lang="ts">
  let { label, isNew = false, value = $bindable() }: { label: string; isNew?: boolean; value: string } = $props();

  const SHORTEST = 10;
  const id = $props.id();
  let isShown = $state(false);
</script>

<div class="stack tight password">
  <label class="field">
    <span>{label}</span>
    <input
      type={isShown ? "text" : "password"}
      required
      minlength={isNew ? SHORTEST : undefined}
      autocomplete={isNew ? "new-password" : "current-password"}
      autocapitalize="off"
      spellcheck="false"
      aria-describedby={isNew ? id : undefined}
      bind:value
    />
  </label>
  <button type="button" class="plain small" aria-label="Show: {label}" aria-pressed={isShown} onclick={() => (isShown = !isShown)}>
    {isShown ? "Hide" : "Show"}
  </button>
  {#if isNew}<p class="hint" {id}>At least {SHORTEST} characters. A few unrelated words make a good one.</p>{/if}
</div>

<style>
  .password { position: relative; }
  .password > button { position: absolute; top: -3px; right: -8px; min-height: 28px; }
</style>
