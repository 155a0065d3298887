<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import CodeBox from "../../components/CodeBox.svelte";
  import FormDialog from "../../components/FormDialog.svelte";
  import Segments from "../../components/Segments.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { DocumentFormat, MapName } from "../../lib/types";
  import { count } from "../../lib/words";

  let { name, map, onclose }: { name: string; map: MapName; onclose: () => void } = $props();

  const FORMATS: [DocumentFormat, string][] = [["agents", "AGENTS.md"], ["design", "DESIGN.md"], ["skill", "SKILL.md"]];
  const id = $props.id();
  const text = new Loaded<string>();
  const copying = new Task();
  let format = $state<DocumentFormat>("agents");
  let path = $state(untrack(() => app.short(map.project ?? "")));

  $effect(() => void text.load(invoke("policies_export_text", { map, format })));
  const suggested = $derived((app.facets.value?.projects ?? []).map((project) => app.short(project) + (format === "skill" ? "/.claude/skills/" : "")));

  async function write() {
    const written = await invoke("policies_export", { map, format, path });
    const file = app.short(written.path);
    const leftOut = written.already_there ? [`It has ${count(written.already_there, "rule")} in its own text.`] : [];
    app.say([written.changed ? `Wrote ${count(written.rules, "rule")} into ${file}.` : `${file} is up to date.`, ...leftOut, ...written.notes].join(" "));
  }
  const copy = () => copying.run(() => navigator.clipboard.writeText(text.value ?? "").then(() => app.say("Copied.")));
</script>

<FormDialog title="Export “{name}”" yes="Write" onsave={write} {onclose}>
  <div class="row">
    <Segments label="Format" options={FORMATS} bind:value={format} />
    <span class="grow"></span>
    <button type="button" disabled={!text.value} onclick={copy}>Copy</button>
  </div>
  <Banner text={text.error ?? copying.error} />
  <CodeBox label="The document" unfolded><!-- It scrolls, so the keyboard has to reach it. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <pre tabindex="0"><Text text={text.value ?? ""} /></pre></CodeBox>
  <label class="field">
    <span>File or folder to write into</span>
    <input type="text" required list={id} placeholder="~/work/shop" spellcheck="false" bind:value={path} />
    <span class="quiet small">If the file exists, only this map’s section changes, and a backup is kept.</span>
  </label>
  <datalist {id}>{#each suggested as value (value)}<option {value}></option>{/each}</datalist>
</FormDialog>

<style>
  pre { height: 230px; overflow-y: auto; padding: 10px 12px; white-space: pre-wrap; overflow-wrap: anywhere; }
</style>
