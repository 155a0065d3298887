<!-- The person's own CLAUDE.md and AGENTS.md, with what each sentence will do. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { JudgeApi } from "../../lib/types";
  import { agentName, count } from "../../lib/words";
  import { whatAgentGets } from "../policies/importing.svelte";
  import ResponseChoice from "../policies/ResponseChoice.svelte";
  import { type Offered, type OwnRules, unclear } from "./own.svelte";

  let { own }: { own: OwnRules } = $props();

  const looking = new Task();
  const asking = new Task();
  const agents = new Loaded<JudgeApi[]>();
  let folder = $state("");

  agents.load(invoke("judge_agents"));
  const left = $derived(own.offered?.filter(({ isChosen }) => isChosen).reduce((sum, offered) => sum + unclear(offered), 0) ?? 0);

  function title({ documents, project }: Offered): string {
    const names = documents.map((it) => (project ? it.name : app.short(`${it.project}/${it.name}`)));
    return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
  }

  function tally({ draft }: Offered): string {
    const chosen = draft.rules.filter((rule) => rule.is_chosen);
    const [active, rest] = [chosen.filter((rule) => rule.is_active).length, chosen.filter((rule) => !rule.is_active).length];
    return `${count(active, "rule")} will be active${rest > 0 ? `, and ${rest} on trial` : ""}`;
  }

  function lookThere(event: SubmitEvent) {
    event.preventDefault();
    return looking.run(() => own.lookIn(folder).then(() => (folder = "")));
  }
</script>

<div class="card list">
  {#each own.offered ?? [] as offered, index (offered.project)}
    <div class="stack tight">
      <label class="row">
        <input type="checkbox" bind:checked={offered.isChosen} />
        <strong class="grow wrap-anywhere"><Text text={title(offered)} /></strong>
        <span class="quiet small wrap-anywhere"><Text text={offered.project ? `Only in ${app.short(offered.project)}` : "In every project"} /></span>
      </label>
      {#if offered.isChosen}
        <details open={index === 0 && offered.draft.rules.length <= 6}>
          <summary class="small">{tally(offered)}</summary>
          {#each offered.draft.rules as rule (rule)}
            <div class="row rule">
              <label class="row grow">
                <input type="checkbox" bind:checked={rule.is_chosen} />
                <span class={["grow wrap-anywhere", { quiet: !rule.is_chosen }]}><Prose text={rule.text} />{#if rule.is_chosen && !rule.judge}<br /><span
                      class="quiet small"
                    >For <Prose text={rule.reach} /></span>{/if}</span>
              </label>
              {#if !rule.is_active}<span class="tag">{rule.judge ? "Needs a judge" : "On trial"}</span>{/if}
              <ResponseChoice of={rule.text} bind:value={rule.response} />
            </div>
          {/each}
        </details>
      {/if}
    </div>
  {:else}
    <p class="quiet" role="status">{own.offered ? "Handrail found no CLAUDE.md or AGENTS.md with new rules." : "Looking for your CLAUDE.md and AGENTS.md…"}</p>
  {/each}
  {#each left > 0 ? (agents.value ?? []) : [] as agent (agent)}
    <div class="row">
      <span class="grow quiet small" role="status">
        {#if asking.busy}
          Waiting for the proposals, which can take minutes. If you set up now, you go on without them.
        {:else}
          Handrail did not understand {count(left, "sentence")}, but your agent can propose rules. {whatAgentGets(agent)}
        {/if}
      </span>
      <button disabled={asking.busy} onclick={() => asking.run(() => own.ask(agent))}>Ask {agentName(agent)}</button>
    </div>
  {/each}
  <form class="row" onsubmit={lookThere}>
    <input type="text" class="grow" aria-label="Project folder" placeholder="Another project, such as ~/work/shop" spellcheck="false" bind:value={folder} />
    <button disabled={!folder.trim() || looking.busy || !own.offered}>Look there</button>
  </form>
</div>
<Banner text={looking.error ?? asking.error} />

<style>
  label { gap: 12px; }
  details { padding-left: 29px; }
  .rule { margin-top: 6px; }
</style>
