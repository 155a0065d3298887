<!-- Whether each agent is really guarded: by its files, by a test of its hook, and by the modes that switch rules off. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Prose from "../../components/Prose.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded } from "../../lib/loading.svelte";
  import type { ClientSurvey, HookProof, Survey } from "../../lib/types";
  import { count, sentence, when } from "../../lib/words";
  import { entries, statusOf } from "../agents/entries";
  import NoAgents from "../agents/NoAgents.svelte";
  import Section from "./Section.svelte";

  const agents = new Loaded<Survey>();
  const proofs = new Loaded<HookProof[]>();
  const look = () => agents.load(invoke("agents_survey"));
  const seen = $derived(app.facets.value?.agents.join());
  $effect(() => void (app.trouble, app.indexed, look()));
  // This starts each hook, so it is not repeated for every check.
  $effect(() => void (app.trouble, seen, proofs.load(invoke("agents_prove"))));

  function describe(client: ClientSurvey): [tone: string, status: string, text: string] {
    const [all, [tone, status]] = [entries(client), statusOf(client)];
    if (status === "Off") return ["", "Not guarded", "Handrail checks nothing that it does."];
    if (tone !== "good") return [tone, status, all.find((entry) => entry.why && entry.standing !== "impossible")?.why ?? ""];
    if (!proofs.value) return ["", proofs.error ? "Not tested" : "Testing…", "Its hook has not been tested yet."];
    const own = proofs.value.filter((proof) => proof.client === client.id);
    const [failure, step] = [own.find((proof) => proof.failure)?.failure, own.find((proof) => proof.step_left)?.step_left];
    if (failure) return ["bad", "Hook failed", sentence(failure)];
    if (step) return ["waits", "One step left", sentence(step)];
    if (app.inbox.value?.standing.pause?.until) return ["waits", "Paused", "Only self-protection, team rules and spending limits apply."];
    if (app.modes.monitor) return ["waits", "Only monitored", "Your rules record matches and block nothing."];

    const guarded = (kind: string) => all.filter((entry) => entry.kind === kind && entry.standing === "guarded").length;
    if (client.hooks.some((hook) => !hook.project && hook.state === "on")) return ["good", "Guarded", "Its commands, edits and tool calls are checked."];
    const parts = [guarded("hooks") && count(guarded("hooks"), "project"), guarded("servers") && count(guarded("servers"), "MCP server")];
    const rest = client.hooks.length > 0 ? "Its other commands and edits are not checked." : "Nothing else that it does is checked.";
    return ["waits", "Partly guarded", `Guarded: ${parts.filter(Boolean).join(" and ")}. ${rest}`];
  }
</script>

<Section title="Your agents" more={["agents", "Manage agents"]}>
  <Banner text={agents.error ?? proofs.error} />
  {#if agents.value?.clients.length}
    <ul class="card list">
      {#each agents.value.clients as client (client.id)}
        {const [tone, status, text] = $derived(describe(client))}
        <li class="row">
          <span class="grow wrap-anywhere"><strong>{client.name}</strong><br /><span class="quiet small"><Prose {text} /></span></span>
          {#if tone}<span class="quiet small numbers">{client.last_seen ? `Last seen ${when(client.last_seen)}` : "No action seen yet"}</span>{/if}
          <span class="tag {tone}">{status}</span>
        </li>
      {/each}
      {#if agents.value.clients.every((client) => statusOf(client)[1] === "Off")}
        <li class="row">
          <span class="grow">Handrail checks nothing until you add it to an agent.</span>
          <button class="primary" onclick={() => (app.place = "setup")}>Start setup</button>
        </li>
      {/if}
    </ul>
  {:else if agents.value}
    <div class="card"><NoAgents onlook={look} /></div>
  {/if}
</Section>
