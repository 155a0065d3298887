<!-- Where one tool keeps one map's fields. -->
<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import FieldSources from "../../components/FieldSources.svelte";
  import FormDialog from "../../components/FormDialog.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { FieldSource, SeenTool, ToolMap } from "../../lib/types";

  let { tool, map, hasModel, onsaved, onclose }: { tool: SeenTool; map: ToolMap; hasModel: boolean; onsaved: () => Promise<void>; onclose: () => void } =
    $props();

  let fields = $state(untrack(() => structuredClone(map.fields)));
  const asking = new Task();
  let proposed = $state<string>();
  /** What the person has been warned of. */
  let doubted = "";

  async function propose() {
    const { maps, notes } = await invoke("policies_propose_tool", { server: tool.app, tool: tool.tool });
    const found = maps.find(({ file }) => file === map.file)?.fields ?? [];
    const empty = fields.filter(({ field, from }) => !from.trim() && found.some((source) => source.field === field));
    empty.forEach((source) => Object.assign(source, found.find(({ field }) => field === source.field)));
    const filled = empty.map(({ field }) => field).join(", ");
    proposed = [filled ? `The model filled in ${filled}. Check that before you save.` : "The model found none of the empty fields.", ...notes].join("\n");
  }

  /** Only what was changed here is laid over the mapping as it is now, which someone may have edited meanwhile. */
  async function currentFields(): Promise<FieldSource[]> {
    const { tools } = await invoke("rules_tools");
    const now = tools.find((it) => it.app === tool.app && it.tool === tool.tool)?.maps.find(({ file }) => file === map.file)?.fields ?? [];
    return fields.map((source, index) =>
      (JSON.stringify(source) === JSON.stringify(map.fields[index]) && now.find(({ field }) => field === source.field)) || source
    );
  }

  /** For a server that no guard stands in front of, only the calls themselves show what the arguments are. */
  function unseenPaths(): string[] {
    const plain = (path: string) => path.toLowerCase().replace(/\[\d*\]|[-_ ]/g, "");
    const isUnseen = (path: string) => tool.arguments.length > 0 && !tool.arguments.some((seen) => plain(seen) === plain(path));
    const typed = fields.filter(({ from, is_expression }, index) => from.trim() && !is_expression && from !== map.fields[index]?.from);
    return typed.filter(({ from }) => isUnseen(from)).map(({ from }) => `Its latest call had no \`${from.trim()}\`.`);
  }

  async function save() {
    const draft = await invoke("rules_draft", { file: map.file, edit: { edit: "map_fields", app: tool.app, tool: tool.tool, fields: await currentFields() } });
    const [before, after] = await Promise.all([
      invoke("rules_open", { file: map.file }).then((draft) => invoke("rules_lint", { draft })),
      invoke("rules_lint", { draft }),
    ]);
    const added = after.map(({ message }) => message).filter((message) => !before.some((old) => old.message === message));
    const doubts = (added.length > 0 ? added : unseenPaths()).join("\n");
    if (doubts && doubts !== doubted) throw new Error(`${(doubted = doubts)}\nNothing was saved. If that is what you mean, save again.`);
    await invoke("rules_save", { draft });
    app.say("Saved. It is active now.");
    await onsaved();
  }
</script>

<FormDialog title="Map fields" onsave={save} {onclose}>
  <p class="wrap-anywhere">
    Say where <code><Text text={tool.tool} /></code> keeps each field that “<Text text={map.name} />” needs. One that you leave empty is looked for under its
    own name and its aliases.
  </p>
  <FieldSources bind:fields paths={tool.arguments} />
  {#if hasModel}<div>
      <button type="button" disabled={asking.busy} onclick={() => asking.run(propose)}>{asking.busy ? "Asking…" : "Ask the model"}</button>
    </div>{/if}
  <Banner tone={asking.error ? "error" : "info"} text={asking.error ?? proposed} />
  {#if tool.arguments.length > 0}
    <p class="quiet small wrap-anywhere">Its latest call had: <code><Text text={tool.arguments.join(", ")} /></code></p>
  {/if}
</FormDialog>
