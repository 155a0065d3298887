<!-- The last look before a text becomes a version. -->
<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import { Task } from "../../lib/loading.svelte";
  import { toast } from "../../lib/toast.svelte";
  import type { MapVersion } from "../../lib/types";
  import { link, route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import Changes from "./Changes.svelte";
  import { saved } from "./words";

  interface Props {
    title: string;
    text: string;
    live: MapVersion | undefined;
    /** The version that was live when the text was begun. */
    base?: number;
    note?: string;
    onsaved?: () => void;
    onclose: () => void;
  }
  let { title, text, live, base, note = "", onsaved, onclose }: Props = $props();

  const saving = new Task();
  /** What the person is shown is what they replace. Should it change meanwhile, the server refuses. */
  const shown = untrack(() => live);

  const save = (approve: boolean) =>
    saving.run(async () => {
      const version = await server.saveMap({ text, note: note.trim() || null, base: shown?.version ?? 0, approve });
      onsaved?.();
      toast.say(saved(version));
      route.go(link("rules", version.map));
    });
</script>

<Dialog {title} {onclose}>
  {#if shown && base !== undefined && base !== shown.version}
    <Banner text="Version {shown.version} by {shown.author} went live while you were editing. Saving undoes what of it your text lacks, so look over the changes." />
  {/if}
  <Changes from={shown} {text} />
  <label class="field"><span>Note</span><input type="text" placeholder="What changed, and why (optional)" bind:value={note} /></label>
  {#if saving.error}<div {@attach (error) => error.scrollIntoView()}><Banner text={saving.error} /></div>{/if}
  {#snippet footer()}
    <button class={{ primary: !session.mayEdit }} disabled={saving.busy} onclick={() => save(false)}>Save as draft</button>
    {#if session.mayEdit}<button class="primary" disabled={saving.busy} onclick={() => save(true)}>Publish</button>{/if}
  {/snippet}
</Dialog>
