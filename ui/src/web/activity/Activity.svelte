<!-- The filters and the page live in the address, so that a view can be passed on. -->
<script lang="ts">
  import Empty from "../../components/Empty.svelte";
  import Mark from "../../components/Mark.svelte";
  import Text from "../../components/Text.svelte";
  import { agentName, baseName, outcomeWords, when } from "../../lib/words";
  import { follow } from "../lib/live.svelte";
  import { link, query, route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import { dotted } from "../lib/words";
  import WebPage from "../parts/WebPage.svelte";
  import CheckDetail from "./CheckDetail.svelte";
  import Filters from "./Filters.svelte";

  const filter = $derived({ search: route.param("search"), verdict: route.param("verdict"), agent: route.param("agent"), rule: route.param("rule") });
  const before = $derived(route.param("before"));
  const isFiltered = $derived(Object.values(filter).some(Boolean));
  const page = follow(["activity"], () => server.checks(query({ ...filter, before })));
  const selected = $derived(route.parts[1]);

  $effect(() => {
    void before;
    scrollTo(0, 0);
  });
</script>

<WebPage title="Activity" loaded={page}>
  {#if page.value?.checks.length === 0 && !isFiltered && !before}
    <Empty icon="activity" title="No activity yet" text="Once a machine is connected, what its agents tried is listed here, with what was decided and why.">
      <a class="button" href="/agents">Connect a machine</a>
    </Empty>
  {:else if page.value}
    {const { checks, next } = $derived(page.value)}
    <Filters {filter} seen={checks.map((check) => check.agent)} onchange={(change) => route.replace(`/activity?${query({ ...filter, ...change })}`)} />
    {#if checks.length > 0}
      <ol class="card list" aria-label="Checks, newest first">
        {#each checks as check (check.id)}
          {const outcome = $derived(check.outcomes.at(-1))}
          <li>
            <a class="line" href={link("activity", check.id) + route.search}>
              <Mark verdict={check.decision.verdict} />
              <div class="grow">
                <p class="row">
                  <span class={["grow one-line", check.is_summary ? "quiet" : "mono"]}><Text text={check.headline} /></span>
                  {#if check.decision.unmapped?.length}<span class="tag bad">Unmapped</span>{/if}
                  {#if check.overrides.length > 0}<span class="tag bad">Reported</span>{:else if outcome}<span class="tag">{
                      outcomeWords(outcome)[0]
                    }</span>{/if}
                </p>
                <p class="row quiet small">
                  <span class="grow one-line"><Text text={dotted(check.from, agentName(check.agent), baseName(check.project))} /></span>
                  <time class="numbers" datetime={check.time}>{when(check.time)}</time>
                </p>
              </div>
            </a>
          </li>
        {/each}
      </ol>
    {:else}
      <Empty icon="search" title="Nothing matches" text="Try fewer words, or another filter."><a class="button" href="/activity">Clear filters</a></Empty>
    {/if}
    {#if before || next}
      <div class="row">
        {#if before}<a class="button" href="/activity?{query(filter)}">Newest</a>{/if}
        {#if next}<a class="button" href="/activity?{query({ ...filter, before: next })}">Older</a>{/if}
      </div>
    {/if}
    {#if !session.mayEdit}<p class="hint">You see your own agents’ actions, and those that broke a rule of yours.</p>{/if}
  {/if}
</WebPage>

{#if selected}
  {#key selected}<CheckDetail id={selected} onclose={() => route.replace(`/activity${route.search}`)} />{/key}
{/if}

<style>
  li > a.line { padding-block: 8px; }
</style>
