<!-- The files and commits that exist nowhere else. -->
<script lang="ts">
  import type { Loss } from "../lib/types";
  import { count } from "../lib/words";
  import Text from "./Text.svelte";

  let { loss }: { loss: Loss } = $props();

  const more = $derived(loss.changed_files + loss.untracked_files + loss.commit_count - loss.files.length - loss.commits.length);
</script>

<ul aria-label="What would be lost">
  {#each loss.files as file, index (index)}
    <li class="row">
      <span class="grow mono wrap-anywhere"><Text text={file.path} /></span>
      <span class="quiet small">{file.is_untracked ? "Untracked" : "Changed"}{file.lines == null ? "" : `, ${count(file.lines, "line")}`}</span>
    </li>
  {/each}
  {#each loss.commits as commit, index (index)}
    <li class="row">
      <span class="quiet mono">{commit.id}</span>
      <span class="grow wrap-anywhere"><Text text={commit.subject} /></span>
      <span class="quiet small"><Text text={commit.is_own ? "Yours" : commit.author} /></span>
    </li>
  {/each}
  {#if more > 0}<li class="quiet small">And {more.toLocaleString()} more</li>{/if}
</ul>

<style>
  ul { margin: 0; padding: 0; border: 1px solid var(--line); border-radius: 7px; background: var(--inset); list-style: none; }
  li { padding: 4px 12px; }
  li + li { border-top: 1px solid var(--line); }
</style>
