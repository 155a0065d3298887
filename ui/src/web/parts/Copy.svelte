<!-- A link, key or command to take elsewhere. -->
<script lang="ts">
  let { label, text }: { label: string; text: string } = $props();

  let code: HTMLElement;
  let said = $state<string>();

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      said = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      said = "Selected";
    }
    setTimeout(() => (said = undefined), 2500);
  }
</script>

<div class="row copy" role="group" aria-label={label}>
  <code class="grow wrap-anywhere" bind:this={code}>{text}</code>
  <button type="button" aria-live="polite" onclick={copy}>{said ?? "Copy"}</button>
</div>

<style>
  .copy { max-width: 100%; padding: 6px 6px 6px 12px; border: 1px solid var(--line); border-radius: 9px; background: var(--inset); text-align: left; }
  code { -webkit-user-select: all; user-select: all; }
  button { min-width: 80px; }
</style>
