<!-- A map's text, with its errors as it is typed. It reads `text` once: render it again for another. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { Editor } from "../lib/codemirror";
  import { Loaded } from "../lib/loading.svelte";
  import type { TextFault } from "../lib/types";
  import { sentence } from "../lib/words";
  import Banner from "./Banner.svelte";
  import Icon from "./Icon.svelte";
  import Prose from "./Prose.svelte";

  interface Props {
    text: string;
    /** The id of the rule to start at. */
    rule?: string;
    lint: (text: string) => Promise<TextFault[]>;
  }
  let { text = $bindable(), rule, lint }: Props = $props();

  const TYPING_PAUSE = 250;
  const faults = new Loaded<TextFault[]>();
  let editor = $state.raw<Editor>();

  function mount(host: HTMLElement) {
    const [first, id] = untrack(() => [text, rule]);
    const mounted = new Editor(host, first, (typed) => (text = typed));
    mounted.goTo(first.split("\n").findIndex((line) => id && line.match(/^\s*id\s*=\s*["'](.*?)["']/i)?.[1] === id) + 1);
    editor = mounted;
    return () => mounted.destroy();
  }

  $effect(() => {
    const typed = text;
    const timer = setTimeout(() => faults.load(lint(typed)), TYPING_PAUSE);
    return () => clearTimeout(timer);
  });
  $effect(() => editor?.mark(faults.value ?? []));
</script>

<div class="card frame">
  <div class="editor" {@attach mount}></div>
  <div class="faults small" aria-live="polite">
    {#each faults.value ?? [] as { line, column, message, is_warning }, index (index)}
      <button class="line" onclick={() => editor?.goTo(line, column)}>
        <span class={["row numbers", is_warning ? "warning" : "error"]}><Icon name="warning" size={15} />Line {line}</span>
        <span class="grow wrap-anywhere"><Prose text={is_warning ? message : sentence(message.trim())} /></span>
      </button>
    {:else}
      <p class="row quiet">{#if faults.value}<Icon name="check" size={15} />No errors{:else}Checking…{/if}</p>
    {/each}
  </div>
</div>
<Banner text={faults.error} />

<style>
  .frame { isolation: isolate; overflow: hidden; }
  .frame:has(.editor:focus-within) { border-color: var(--accent); }
  .editor { height: max(260px, 100vh - 340px); }
  .faults { max-height: 130px; overflow-y: auto; border-top: 1px solid var(--line); }
  .faults > p, .faults > button { align-items: flex-start; padding: 6px 12px; }
  .faults > p { align-items: center; }
  .error, .warning { flex: none; font-weight: 560; }
  .error { color: var(--stop); }
  .warning { color: var(--ask); }
</style>
