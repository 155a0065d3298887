<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import Page from "../../components/Page.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded } from "../../lib/loading.svelte";
  import type { AgentSession } from "../../lib/types";
  import Losses from "./Losses.svelte";
  import { followLosses, rewinding } from "./rewinding.svelte";
  import SessionList from "./SessionList.svelte";
  import SessionPage from "./SessionPage.svelte";

  const losses = followLosses();
  const sessions = new Loaded<AgentSession[]>();
  $effect(() => void (app.indexed, rewinding.changes, rewinding.session ?? sessions.load(invoke("sessions_list", { since: 0 }))));
  $effect(() => () => (rewinding.session = undefined));
</script>

{#if rewinding.session}
  {#key rewinding.session}<SessionPage id={rewinding.session} onback={() => (rewinding.session = undefined)} />{/key}
{:else}
  <Page title="Sessions">
    <Banner text={sessions.error} />
    {#if sessions.value?.length === 0}
      <Empty
        icon="sessions"
        title="No sessions yet"
        text="Each run of an agent is listed here, with the files that each step changed. You can put any of them back."
      />
    {:else if sessions.value}
      <div class="stack loose">
        <Losses {losses} />
        <section class="stack tight" aria-label="All sessions">
          <h2>All sessions</h2>
          <SessionList sessions={sessions.value} />
        </section>
      </div>
    {/if}
  </Page>
{/if}
