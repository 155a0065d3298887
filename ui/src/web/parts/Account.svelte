<!-- Who is signed in, and where. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import { Task } from "../../lib/loading.svelte";
  import { session } from "../lib/session.svelte";
  import { ROLES } from "../lib/words";

  const leaving = new Task();
  const member = $derived(session.me?.member);

  async function move(select: HTMLSelectElement) {
    await leaving.run(() => session.switchTo(select.value));
    select.value = session.me?.workspace.id ?? "";
  }
</script>

{#if session.me && member}
  {const { workspace, workspaces } = $derived(session.me)}
  <div class="stack">
    <Banner text={leaving.error} />
    {#if workspaces.length > 1}
      <label class="field">
        <span class="small">Workspace</span>
        <select value={workspace.id} onchange={(event) => move(event.currentTarget)}>
          {#each workspaces as { id, name } (id)}<option value={id}>{name}</option>{/each}
        </select>
      </label>
    {/if}
    <div class="row">
      <div class="grow">
        <p class="one-line"><strong>{member.name}</strong></p>
        <p class="quiet small">{ROLES[member.role][0]}</p>
      </div>
      <button class="plain" onclick={() => leaving.run(() => session.signOut())}>Sign out</button>
    </div>
  </div>
{/if}
