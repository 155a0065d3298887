<script lang="ts">
  import Choices from "../../components/Choices.svelte";
  import FormDialog from "../../components/FormDialog.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import type { BookMap } from "../../lib/types";

  let { starters, oncreated, onclose }: { starters: BookMap[]; oncreated: () => Promise<void>; onclose: () => void } = $props();

  let name = $state("");
  let from = $state("");

  const starter = $derived(starters.find(({ id }) => id === from));

  async function create() {
    app.say(`Saved as ${await invoke("rules_create", { name: name.trim() || (starter?.name ?? ""), starter: starter?.id ?? null })}`);
    await oncreated();
  }
</script>

<FormDialog narrow title="New map" yes="Create" onsave={create} {onclose}>
  <p class="quiet">A map contains the rules for one kind of work.</p>
  <label class="field"><span>Name</span><input type="text" placeholder={starter?.name} bind:value={name} /></label>
  <Choices
    label="Start from"
    options={[{ id: "", name: "Blank", description: "With no rules yet." }, ...starters].map(({ id, name, description }) => [id, name, description ?? ""])}
    bind:value={from}
  />
</FormDialog>
