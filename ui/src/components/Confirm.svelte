<script lang="ts">
  import { Task } from "../lib/loading.svelte";
  import Banner from "./Banner.svelte";
  import Dialog from "./Dialog.svelte";
  import Prose from "./Prose.svelte";

  interface Props {
    title: string;
    text: string;
    yes: string;
    no?: string;
    onyes: () => unknown;
    onclose: () => void;
  }
  let { title, text, yes, no = "Cancel", onyes, onclose }: Props = $props();

  const doing = new Task();
  const confirm = () =>
    doing.run(async () => {
      await onyes();
      onclose();
    });
</script>

<Dialog narrow {title} {onclose}>
  <p class="wrap-anywhere"><Prose {text} /></p>
  <Banner text={doing.error} />
  {#snippet footer()}
    <button onclick={onclose}>{no}</button>
    <button class="danger" disabled={doing.busy} onclick={confirm}>{yes}</button>
  {/snippet}
</Dialog>
