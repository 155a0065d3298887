<script lang="ts">
  import { api } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import type { BookMap } from "../../lib/types";
  import FormDialog from "./FormDialog.svelte";

  let { starters, oncreated, onclose }: { starters: BookMap[]; oncreated: () => Promise<void>; onclose: () => void } = $props();

  let name = $state("");
  let from = $state("");

  const starter = $derived(starters.find(({ id }) => id === from));

  async function create() {
    app.say(`Saved as ${await api.createMap(name.trim() || (starter?.name ?? ""), starter?.id ?? null)}`);
    await oncreated();
  }
</script>

<FormDialog narrow title="New map" yes="Create" onsave={create} {onclose}>
  <p class="quiet">A map holds the rules for one kind of work.</p>
  <label class="field"><span>Name</span><input type="text" placeholder={starter?.name} bind:value={name} /></label>
  <fieldset>
    <legend>Start from</legend>
    <div class="card list">
      {#each [{ id: "", name: "Blank", description: "With no rules yet." }, ...starters] as { id, name, description } (id)}
        <label class="row">
          <input type="radio" name="starter" value={id} bind:group={from} />
          <span class="grow"><strong>{name}</strong><br /><span class="quiet small">{description}</span></span>
        </label>
      {/each}
    </div>
  </fieldset>
</FormDialog>
