<!-- A map as text. With no `history`, it is a new one. -->
<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Icon from "../../components/Icon.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { MapHistory, TextFault } from "../../lib/types";
  import { link, route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import { listed } from "../lib/words";
  import WebPage from "../parts/WebPage.svelte";
  import { merge } from "./merge";
  import SaveDialog from "./SaveDialog.svelte";
  import { idOf, newRule } from "./starters";
  import TryRules from "./TryRules.svelte";
  import { unsaved } from "./unsaved";

  /** `base` is the version that `start` was written from, if that is not the live one. */
  let { history, start, base }: { history?: MapHistory; start: string; base?: number } = $props();

  const loadingEditor = import("../../components/MapTextEditor.svelte");
  const checking = new Task();
  const kept = untrack(() => unsaved(history?.map.id));
  const first = untrack(() => ({ text: start, base: base ?? history?.map.live ?? 0 }));
  const wasKept = kept.read() !== undefined && untrack(() => history !== undefined);
  const work = $state(kept.read() ?? { ...first });
  let editor = $state.raw<{ append: (text: string) => void }>();
  let open = $state<"save" | "discard">();
  let merged = $state<{ note: string; hasClashes: boolean }>();

  const live = $derived(history?.versions.find(({ state }) => state === "live"));
  const home = $derived(history ? link("rules", history.map.id) : "/rules");
  const isChanged = $derived(!history || work.text !== first.text);

  /** Brings in what has gone live since the text was begun. False if the person has a clash to look at first. */
  function catchUp(): boolean {
    if (!live || live.version === work.base) return true;
    const { text, clashes } = merge(history?.versions.find(({ version }) => version === work.base)?.text ?? "", work.text, live.text);
    const clash = clashes.length > 0 ? ` Both changed ${listed(clashes)}: the live text is kept there, with yours below it as comments.` : "";
    merged = {
      note: `Version ${live.version} by ${live.author} went live after this text was begun. Its changes have been merged in.${clash}`,
      hasClashes: clashes.length > 0,
    };
    [work.text, work.base] = [text, live.version];
    return clashes.length === 0;
  }
  if (!wasKept) {
    untrack(catchUp);
    first.text = untrack(() => work.text);
  }

  $effect(() => {
    checking.error = undefined;
    if (isChanged) kept.keep({ ...work });
    else kept.forget();
  });

  async function lint(text: string): Promise<TextFault[]> {
    const { faults, warnings } = await server.lintMap({ text });
    return [...faults, ...warnings].map(({ line, message }, index) => ({ line: line ?? 1, column: 1, message, is_warning: index >= faults.length }));
  }

  /** The text names the map that it is saved to, so another id would change a map that is not on show. */
  async function checkId(id: string | undefined) {
    if (history && id !== history.map.id) throw new Error(`Keep the line id = "${history.map.id}" at the top. For another id, start a new map.`);
    const taken = history ? undefined : (await server.maps()).maps.find((map) => map.id.toLowerCase() === id?.toLowerCase());
    if (taken) throw new Error(`“${taken.name}” has the id “${id}” already. Give this map another.`);
  }

  const review = () =>
    checking.run(async () => {
      if (!catchUp()) return;
      const fault = (await lint(work.text)).find(({ is_warning }) => !is_warning);
      if (fault) throw new Error(`Fix the error on line ${fault.line} first.`);
      await checkId(idOf(work.text));
      open = "save";
    });

  function leave() {
    kept.forget();
    route.go(home);
  }

  function shortcut(event: KeyboardEvent) {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || open) return;
    event.preventDefault();
    review();
  }
</script>

<svelte:window onkeydown={shortcut} />

<WebPage title={history ? "Edit map" : "New map"} back={[home, history?.map.name ?? "Rules"]}>
  {#snippet actions()}
    <button disabled={!editor} onclick={() => editor?.append(newRule(work.text, session.me?.member?.email ?? ""))}>
      <Icon name="plus" size={15} />Add a rule
    </button>
  {/snippet}

  {#if wasKept}<Banner tone="info" text="This is your unsaved text from before. Cancel discards it." />{/if}
  {#await loadingEditor then { default: MapTextEditor }}
    {#key work.base}<MapTextEditor bind:this={editor} bind:text={work.text} {lint} />{/key}
  {:catch}
    <Banner text="The editor could not be loaded. Your text is kept."><button onclick={() => location.reload()}>Reload</button></Banner>
  {/await}
  <Banner tone={merged?.hasClashes ? "error" : "info"} text={merged?.note} />
  <Banner text={checking.error} />
  <div class="row end">
    <button onclick={() => (isChanged ? (open = "discard") : leave())}>Cancel</button>
    <button class="primary" disabled={checking.busy || work.text === live?.text} onclick={review}>Review changes</button>
  </div>
  <h2>Try it</h2>
  <TryRules text={work.text} />
</WebPage>

{#if open === "save"}
  <SaveDialog title="Review changes" text={work.text} {live} isNew={!history} merged={merged?.note} onsaved={kept.forget} onclose={() => (open = undefined)} />
{:else if open === "discard"}
  <Confirm
    title="Discard your changes?"
    text="What you have not saved will be lost."
    yes="Discard"
    no="Keep editing"
    onyes={leave}
    onclose={() => (open = undefined)}
  />
{/if}
