<!-- The model that this server provides for all members. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import JudgeTestRow from "../../components/JudgeTestRow.svelte";
  import Setting from "../../components/Setting.svelte";
  import { follow } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";

  const shared = follow(["rules"], server.judge);
</script>

<Banner text={shared.error} />
{#if shared.value}
  {const { judge, sends_to, limit } = $derived(shared.value)}
  <div class="card list">
    {#if judge}
      <Setting
        as="div"
        title={judge.model}
        text="It decides the team’s rules in plain words for each machine that has no judge of its own, and a member’s own rules if they choose. Their actions go through this server to {sends_to}, with secrets taken out. Each member may ask {limit} times in ten minutes."
      >
        <span class="tag numbers">{judge.timeout} s timeout</span>
      </Setting>
      {#if session.isAdmin}<JudgeTestRow test={server.testJudge} />{/if}
    {:else}
      <Setting
        as="div"
        title="No shared judge"
        text="Rules in plain words apply only on machines with a judge of their own. Whoever runs this server can add one for all, with --judge-url and --judge-model."
      >
        <span class="tag">Off</span>
      </Setting>
    {/if}
  </div>
{/if}
