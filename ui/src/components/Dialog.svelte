<!-- Open for as long as it is rendered. The browser keeps the focus inside, and gives it back. -->
<script lang="ts">
  import { onMount, type Snippet } from "svelte";

  import Icon from "./Icon.svelte";
  import Text from "./Text.svelte";

  interface Props {
    title: string;
    onclose: () => void;
    narrow?: boolean;
    children: Snippet;
    footer?: Snippet;
  }
  let { title, onclose, narrow = false, children, footer }: Props = $props();

  let dialog: HTMLDialogElement;
  let heading: HTMLElement;
  onMount(() => {
    const opener = document.activeElement;
    dialog.showModal();
    heading.focus();
    return () => opener instanceof HTMLElement && opener.focus();
  });
</script>

<dialog bind:this={dialog} class={["card", { narrow }]} aria-label={title} {onclose}>
  <header class="row">
    <h2 class="grow one-line" tabindex="-1" bind:this={heading}><Text text={title} /></h2>
    <button class="plain" aria-label="Close" onclick={onclose}><Icon name="close" /></button>
  </header>
  <div class="body"><div class="stack">{@render children()}</div></div>
  {#if footer}<footer class="row">{@render footer()}</footer>{/if}
</dialog>

<style>
  dialog {
    width: min(720px, 100vw - 48px);
    max-height: calc(100vh - 48px);
    margin: auto;
    padding: 0;
    border-radius: 12px;
    box-shadow: 0 18px 50px #0004;
    color: inherit;
  }
  dialog[open] { display: flex; flex-direction: column; }
  dialog::backdrop { background: #0a0e1170; }
  .narrow { width: 460px; }
  header { flex: none; padding: 12px 12px 4px 20px; }
  .body { padding: 6px 20px 20px; overflow: auto; }
  .body > .stack { gap: 14px; }
  footer { flex: none; justify-content: flex-end; padding: 12px 20px; border-top: 1px solid var(--line); }

  /* On a phone it is a sheet, with its buttons under the thumb. */
  @media (max-width: 600px) {
    dialog, .narrow { width: 100%; max-width: none; max-height: calc(100dvh - 24px); margin-bottom: 0; border-width: 1px 0 0; border-radius: 16px 16px 0 0; }
    header { padding: 8px 6px 0 16px; }
    .body { padding-inline: 16px; }
    footer { padding: 12px 16px max(12px, env(safe-area-inset-bottom)); }
    footer > :global(button) { flex: 1; }
  }
</style>
