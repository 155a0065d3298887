<script lang="ts">
  import Icon from "../../components/Icon.svelte";
  import Text from "../../components/Text.svelte";
  import type { AgentSession } from "../../lib/types";
  import { when } from "../../lib/words";
  import { rewinding } from "./rewinding.svelte";
  import { countsOf, titleOf } from "./words";

  let { sessions }: { sessions: AgentSession[] } = $props();
</script>

<ol class="card list">
  {#each sessions as session (session.id)}
    <li>
      <button class="line" onclick={() => rewinding.open(session.id)}>
        <span class="grow">
          <strong class="one-line"><Text text={titleOf(session)} /></strong>
          <span class="quiet small one-line"><Text text={countsOf(session)} /></span>
        </span>
        {#if session.losses > 0}<span class="tag waits">Lost work</span>{/if}
        {#if session.is_running}<span class="tag good">Running</span>{/if}
        <time class="quiet small numbers" datetime={session.last_active}>{when(session.last_active)}</time>
        <span class="row quiet"><Icon name="next" size={15} /></span>
      </button>
    </li>
  {/each}
</ol>

<style>
  ol { overflow: hidden; }
  .one-line { display: block; }
</style>
