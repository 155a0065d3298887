<!-- Removing a part takes its own button away, so the focus moves to what adds one. -->
<script lang="ts">
  import Icon from "../Icon.svelte";

  let { label, onclick }: { label: string; onclick: () => unknown } = $props();

  function remove({ currentTarget }: { currentTarget: HTMLElement }) {
    currentTarget.closest("section")?.querySelector<HTMLElement>("[data-adds] button")?.focus();
    onclick();
  }
</script>

<button class="plain" aria-label="Remove {label}" onclick={remove}><Icon name="close" size={14} /></button>
