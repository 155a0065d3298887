<script lang="ts">
  import Mark from "../../components/Mark.svelte";
  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import type { TeamMap } from "../../lib/types";
  import { VERDICT_NAMES } from "../../lib/words";
  import { follow } from "../lib/live.svelte";
  import { link, query } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { dotted } from "../lib/words";

  /** With `unclaimed`, the owners who are no member, each rule is shown in full. */
  let { map, unclaimed }: { map: TeamMap; unclaimed?: string[] } = $props();

  const shared = follow(["rules"], async () => (map.rules.some(({ judge }) => judge) ? server.judge() : undefined));
</script>

{#each map.rules as { id, text, reach, response, owner, quote, fix, learning, judge, instant } (id)}
  <div class="row top">
    <span class="mark"><Mark verdict={response} /></span>
    <div class="grow wrap-anywhere">
      <p><Prose {text} /></p>
      {#if reach}<p class="quiet small">Applies to <Prose text={reach} /></p>{/if}
      {#if unclaimed && quote?.words}<p class="quiet"><Text text="“{quote.words}”{quote.by ? ` — ${quote.by}` : ''}" /></p>{/if}
      {#if unclaimed && fix}<p class="quiet">Instead: <Prose text={fix} hasBlanks /></p>{/if}
      <p class="quiet small">
        <Text text={dotted(VERDICT_NAMES[response], owner ? `Owner: ${owner}` : response === "ask" && "No owner, so the admins answer", unclaimed && id)} />
        {#if !map.live}
          <span class="tag">Not live</span>
        {:else if learning}
          <span class="tag">On trial</span>
        {:else if !judge}
          <span class="tag good">Active</span>
        {/if}
        {#if judge && shared.value}
          <span class="tag">{shared.value.judge ? "Judged" : `${instant ? "Instant check only" : "Inactive"} on machines with no judge`}</span>
        {/if}
        {#if unclaimed?.some((name) => name.toLowerCase() === owner?.toLowerCase())}<a class="tag waits" href="/members">Owner is not a member</a>{/if}
      </p>
    </div>
    {#if unclaimed}<a class="button" aria-label="Edit: {text}" href="{link('rules', map.id, 'edit')}?{query({ rule: id })}">Edit</a>{/if}
  </div>
{:else}
  <p class="quiet">It has no rules yet.</p>
{/each}

<style>
  .mark { display: flex; margin-top: 2px; }
  a.tag { display: inline-block; text-decoration: none; }
</style>
