<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import Page from "../../components/Page.svelte";
  import Switch from "../../components/Switch.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import { offers } from "../../lib/offers.svelte";
  import type { AskState, InboxAsk, StandingChange } from "../../lib/types";
  import { when } from "../../lib/words";
  import { need } from "../team/link";
  import Ask from "./Ask.svelte";
  import ChangedDocument from "./ChangedDocument.svelte";
  import Grants from "./Grants.svelte";
  import Offers from "./Offers.svelte";
  import Soften from "./Soften.svelte";
  import Waiting from "./Waiting.svelte";

  const changing = new Task();
  const change = (change: StandingChange) => changing.run(() => invoke("inbox_change", { change }));
  const standing = $derived(app.inbox.value?.standing);
  const warnings = $derived(app.trouble.filter(({ screen }) => screen === "inbox"));

  const sameness = (ask: InboxAsk) => JSON.stringify([ask.digest, ask.agent, ask.team, ask.is_partial, ask.session_label]);

  /** Identical asks share a row, oldest first. */
  function rows(state: AskState): [InboxAsk, ...InboxAsk[]][] {
    const byDigest: Record<string, [InboxAsk, ...InboxAsk[]]> = {};
    for (const ask of app.inbox.value?.asks.filter((ask) => ask.state === state) ?? []) {
      byDigest[sameness(ask)] = [...(byDigest[sameness(ask)] ?? []), ask] as [InboxAsk, ...InboxAsk[]];
    }
    return Object.values(byDigest);
  }
  const open = $derived(rows("open"));
  const missed = $derived(rows("missed").reverse());
  const isEmpty = $derived(missed.length + offers.all.length + app.waiting.reviews + app.waiting.planned + app.waiting.documents === 0);
</script>

<Page title="Inbox">
  {#snippet actions()}
    <label class="row quiet">Away <Switch on={standing?.away ?? false} onchange={(away) => change({ change: "away", away })} /></label>
  {/snippet}

  <Banner text={app.inbox.error ?? changing.error} />
  {#each warnings as { message } (message)}<Banner text={message} />{/each}
  <Banner text={need(app.inbox.value?.link)}><button onclick={() => (app.place = "settings")}>Open Settings</button></Banner>
  {#each app.inbox.value?.link.notices ?? [] as text (text)}<Banner tone="info" {text} />{/each}
  {#if standing?.pause?.until}
    <Banner tone="info" text="Paused until {when(standing.pause.until)}. Only self-protection, team rules and spending limits still apply.">
      <button onclick={() => change({ change: "resume" })}>Resume</button>
    </Banner>
  {/if}
  {#if standing?.away}<Banner tone="info" text="You are away. Asks on your own rules are refused at once, and kept here for later." />{/if}

  {#each open as asks (sameness(asks[0]))}
    <Ask {asks} />
  {:else}
    {#if isEmpty && !app.isGuarding}
      <Empty icon="agents" title="No agent is set up" text="Handrail checks nothing until it is added to an agent. That takes one click.">
        <button class="primary" onclick={() => (app.place = "setup")}>Start setup</button>
      </Empty>
    {:else if isEmpty}
      <Empty icon="check" title="Nothing is waiting" text="When an agent needs your approval, it shows up here and as a notification." />
    {/if}
  {/each}

  <Waiting />

  {#if missed.length > 0}
    <div>
      <h2>Missed</h2>
      <p class="quiet">These did not run. If you allow a retry, the agent can repeat the same action once within 10 minutes.</p>
    </div>
    {#each missed as asks (sameness(asks[0]))}<Ask {asks} />{/each}
  {/if}

  <Banner text={app.documents.error} />
  <!-- A card keeps what was chosen in it for as long as the difference is the same. -->
  {#each app.documents.value ?? [] as change (JSON.stringify(change))}<ChangedDocument {change} />{/each}
  <Offers />
  <Soften />
  <Grants grants={standing?.grants ?? []} />
</Page>
