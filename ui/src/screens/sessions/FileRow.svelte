<!-- A file that opens to show how it differs. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Diff from "../../components/Diff.svelte";
  import Text from "../../components/Text.svelte";
  import { readUnified } from "../../lib/diff";
  import { Loaded } from "../../lib/loading.svelte";
  import type { FileDifference } from "../../lib/types";

  interface Props {
    file: { path: string; is_folder: boolean };
    verb: string;
    load: () => Promise<FileDifference | null>;
    children: Snippet;
  }
  let { file, verb, load, children }: Props = $props();

  const difference = new Loaded<FileDifference | null>();
  let isOpen = $state(false);
</script>

<div class="row">
  <button class="line grow" aria-expanded={isOpen} onclick={() => (isOpen = !isOpen) && difference.load(load())}>
    <span class="quiet small verb">{verb}</span>
    <span class="grow mono one-line"><Text text={file.path + (file.is_folder ? "/" : "")} /></span>
  </button>
  {@render children()}
</div>
{#if isOpen}
  <div class="difference">
    <Banner text={difference.error} />
    {#if difference.value && "lines" in difference.value}
      <Diff title={file.path} lines={readUnified(difference.value.lines)} />
    {:else if difference.value}
      <p class="quiet small">{difference.value.words}</p>
    {/if}
  </div>
{/if}

<style>
  .row button.line { min-height: 26px; margin-left: -6px; padding: 0 6px; border-radius: 6px; }
  .row :global(button.small) { min-height: 26px; }
  .verb { flex: none; width: 68px; }
  .difference { padding: 2px 0 8px; }
</style>
