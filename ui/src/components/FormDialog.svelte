<!-- A dialog that saves something. Once it has been typed in, Escape does not close it. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import { Task } from "../lib/loading.svelte";
  import Banner from "./Banner.svelte";
  import Dialog from "./Dialog.svelte";

  interface Props {
    title: string;
    yes?: string;
    narrow?: boolean;
    onsave: () => Promise<unknown>;
    onclose: () => void;
    children: Snippet;
  }
  let { title, yes = "Save", narrow, onsave, onclose, children }: Props = $props();

  const id = $props.id();
  const saving = new Task();
  let isTouched = false;

  function save(event: SubmitEvent) {
    event.preventDefault();
    saving.run(() => onsave().then(onclose));
  }
</script>

<svelte:window onkeydown={(event) => event.key === "Escape" && isTouched && event.preventDefault()} />

<Dialog {title} {narrow} {onclose}>
  <form {id} class="stack" onsubmit={save} oninput={() => (isTouched = true)}>{@render children()}</form>
  <Banner text={saving.error} />
  {#snippet footer()}
    <button onclick={onclose}>Cancel</button>
    <button class="primary" form={id} disabled={saving.busy}>{yes}</button>
  {/snippet}
</Dialog>
