<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import FormDialog from "../../components/FormDialog.svelte";
  import { invoke } from "../../lib/api";
  import { Task } from "../../lib/loading.svelte";
  import { toast } from "../../lib/toast.svelte";
  import { count } from "../../lib/words";

  let { onclose }: { onclose: () => void } = $props();

  const opening = new Task();
  let facilitator = $state("");
  let isReading = $state(false);
  opening.run(async () => (facilitator = await invoke("routes_facilitator")));

  async function sync() {
    isReading = true;
    const { services, added, removed, partial } = await invoke("routes_sync", { facilitator }).finally(() => (isReading = false));
    toast.say(`${count(services, "service")} discovered: ${added} added, ${removed} removed.${partial ? " The Bazaar has more than was read." : ""}`);
  }
</script>

<FormDialog narrow title="Sync with a Bazaar" yes={isReading ? "Reading…" : "Sync"} onsave={sync} {onclose}>
  <p class="quiet">Handrail fetches the services that this facilitator lists. Anyone can be listed there, so each starts as untried.</p>
  <label class="field"><span>Facilitator</span><input type="text" required spellcheck="false" disabled={opening.busy} bind:value={facilitator} /></label>
  <Banner text={opening.error} />
</FormDialog>
