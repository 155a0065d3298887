<script lang="ts">
  import Setting from "../../components/Setting.svelte";
  import { app } from "../../lib/app.svelte";
  import Team from "../team/Team.svelte";

  const isSignedIn = $derived((app.inbox.value?.link.state ?? "signed_out") !== "signed_out");
  let wantsTeam = $state(false);
</script>

<div class="card list">
  <Setting title="With my team" text="Shared rules, answered by their owners. On your own you need no account.">
    <input type="checkbox" role="switch" disabled={isSignedIn} bind:checked={() => wantsTeam || isSignedIn, (on) => (wantsTeam = on)} />
  </Setting>
</div>
{#if wantsTeam || isSignedIn}<Team />{/if}
