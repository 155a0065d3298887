<!-- A map, through one of its rules or as text. With no `history`, it is a new one. -->
<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Icon from "../../components/Icon.svelte";
  import { Editor, newRule } from "../../components/rule/editor.svelte";
  import { isSame } from "../../components/rule/parts";
  import RuleEditor from "../../components/rule/RuleEditor.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { MapHistory, TextFault } from "../../lib/types";
  import { follow } from "../lib/live.svelte";
  import { link, route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import { listed } from "../lib/words";
  import WebPage from "../parts/WebPage.svelte";
  import { merge } from "./merge";
  import SaveDialog from "./SaveDialog.svelte";
  import { idOf } from "./starters";
  import TryRules from "./TryRules.svelte";
  import { unsaved, type Work } from "./unsaved";

  interface Props {
    history?: MapHistory;
    start: string;
    /** The version that `start` was written from, if that is not the live one. */
    base?: number;
    /** The id of the rule to edit. */
    rule?: string;
    addsRule?: boolean;
  }
  let { history, start, base, rule, addsRule }: Props = $props();

  const checking = new Task();
  const kept = untrack(() => unsaved(history?.map.id));
  const first: Work = $state(untrack(() => ({ text: start, base: base ?? history?.map.live ?? 0, id: rule, showsText: true, ...(addsRule && myRule()) })));
  const wasKept = kept.read() !== undefined && untrack(() => history !== undefined);
  const work: Work = $state(kept.read() ?? $state.snapshot(first));
  const editor = new Editor({
    understand: server.understand,
    preview: server.preview,
    tools: server.toolChoices,
    lint,
    replay: (text) => server.replay({ text }),
  }, () => work);
  const people = follow(["people"], server.members);
  const judge = follow(["rules"], server.judge);
  /** A rule's parts have to be read from the text before anything is shown. */
  let isReady = $state(untrack(() => wasKept || rule === undefined));
  let open = $state<"save" | "discard">();
  let merged = $state<{ note: string; hasClashes: boolean }>();

  const live = $derived(history?.versions.find(({ state }) => state === "live"));
  const home = $derived(history ? link("rules", history.map.id) : "/rules");
  const isChanged = $derived(!history || work.text !== first.text || !isSame(work.form, first.form));
  const owners = $derived([...new Set(people.value?.members.flatMap(({ titles, email }) => [...titles, email]))]);
  const title = $derived(!history ? "New map" : work.showsText ? "Edit map" : rule === undefined ? "New rule" : "Edit rule");

  /** Whoever writes "my approval" means their own. */
  function myRule() {
    const { form, ...rest } = newRule();
    return { ...rest, form: { ...form, owner: session.me?.member?.email ?? "" } };
  }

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
    if (!untrack(() => isReady)) editor.showParts().then(() => ([first.form, isReady] = [$state.snapshot(work.form), true]));
  }

  $effect(() => {
    checking.error = undefined;
    if (isChanged) kept.keep($state.snapshot(work));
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
      await editor.settle();
      const [wasBehind, isClean] = [work.base !== (live?.version ?? work.base), catchUp()];
      if (!isClean) return void (work.showsText = true);
      // The parts must not undo what has just been merged into their rule.
      if (wasBehind && !work.showsText) await editor.showParts();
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

<WebPage {title} back={[home, history?.map.name ?? "Rules"]}>
  {#snippet actions()}
    {#if work.showsText}<button onclick={() => Object.assign(work, myRule())}><Icon name="plus" size={15} />Add a rule</button>{/if}
  {/snippet}

  {#if wasKept}<Banner tone="info" text="This is your unsaved work from before. Cancel discards it." />{/if}
  {#if isReady}
    {#key work.base}
      <RuleEditor {editor} {owners} noJudge={judge.value?.judge ? undefined : "Your team has no judge, so this needs one on each machine."} />
    {/key}
  {/if}
  <Banner tone={merged?.hasClashes ? "error" : "info"} text={merged?.note} />
  <h2>Try it</h2>
  <TryRules text={() => editor.text()} rule={editor.preview.value?.rule?.id} revision={JSON.stringify(work)} />
  <footer class="stack tight editing-map">
    <Banner text={checking.error} />
    <div class="row end">
      <button onclick={() => (isChanged ? (open = "discard") : leave())}>Cancel</button>
      <button class="primary" disabled={checking.busy || (work.text === live?.text && (work.showsText || !isChanged))} onclick={review}>Review changes</button>
    </div>
  </footer>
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

<style>
  footer { position: sticky; z-index: 1; bottom: var(--bottom-bar, 0px); padding-block: 10px; border-top: 1px solid var(--line); background: var(--page); }
  /* What takes the focus must not lie under the footer. */
  :global(:root:has(.editing-map)) { scroll-padding-bottom: calc(var(--bottom-bar, 0px) + 80px); }
</style>
