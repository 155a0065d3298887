<script lang="ts">
  import { toast } from "../lib/toast.svelte";
  import Prose from "./Prose.svelte";
</script>

<p class={{ toast: toast.text }} role="status"><Prose text={toast.text} /></p>

<style>
  .toast {
    position: fixed;
    z-index: 3;
    right: 24px;
    bottom: calc(20px + var(--bottom-bar, 0px));
    max-width: min(520px, 100vw - 48px);
    padding: 9px 14px;
    border-radius: 9px;
    background: var(--text);
    color: var(--page);
    overflow-wrap: anywhere;
    pointer-events: none;
  }

  @media (max-width: 600px) {
    .toast { inset-inline: 14px; bottom: calc(10px + var(--bottom-bar, 0px)); max-width: none; padding-block: 12px; text-align: center; }
  }
</style>
