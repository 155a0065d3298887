<!-- The sessions that are at work now. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded } from "../../lib/loading.svelte";
  import type { AgentSession } from "../../lib/types";
  import { DAY_MS } from "../../lib/words";
  import SessionList from "../sessions/SessionList.svelte";
  import Section from "./Section.svelte";

  const sessions = new Loaded<AgentSession[]>();
  const reload = () => sessions.load(invoke("sessions_list", { since: Date.now() - DAY_MS }));
  $effect(() => void (app.indexed, reload()));
  const running = $derived(sessions.value?.filter((session) => session.is_running) ?? []);
</script>

<!-- No event tells that an agent has exited. -->
<svelte:window onfocus={reload} />

<Banner text={sessions.error} />
{#if running.length > 0}
  <Section title="Running sessions" more={["sessions", "All sessions"]}><SessionList sessions={running} /></Section>
{/if}
