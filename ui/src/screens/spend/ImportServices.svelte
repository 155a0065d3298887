<script lang="ts">
  import FormDialog from "../../components/FormDialog.svelte";
  import { invoke } from "../../lib/api";
  import { toast } from "../../lib/toast.svelte";
  import { count } from "../../lib/words";

  let { onclose }: { onclose: () => void } = $props();

  const EXAMPLE = "services:\n  - name: Forecast\n    url: https://api.example.com/forecast\n    category: weather\n    price: 0.01";
  /** One byte more than an import takes, so that a larger file is refused as such. */
  const MOST_BYTES = 4 * 1024 * 1024 + 1;
  let files = $state<FileList>();
  let pasted = $state("");
  let replace = $state(false);

  async function save() {
    const file = files?.[0] ?? new File([pasted], "The text");
    const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
    const { added, updated, removed } = await invoke("routes_import", { name: file.name, bytes: [...bytes], replace });
    toast.say(`${count(added, "service")} added, ${updated} updated, ${removed} removed.`);
  }
</script>

<FormDialog title="Import services" yes="Import" onsave={save} {onclose}>
  <label class="field"><span>A YAML or JSON file</span><input type="file" accept=".yaml, .yml, .json, .jsonc" bind:files /></label>
  {#if !files?.length}
    <label class="field">
      <span>Or paste its text</span>
      <textarea class="mono" rows="8" spellcheck="false" placeholder={EXAMPLE} bind:value={pasted}></textarea>
    </label>
  {/if}
  <label class="row"><input type="checkbox" bind:checked={replace} />Remove the imported services that it does not list</label>
</FormDialog>
