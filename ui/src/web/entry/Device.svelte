<!-- Where a person lets a machine sign in as them (RFC 8628). -->
<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Text from "../../components/Text.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { DeviceWaiting, Me } from "../../lib/types";
  import { route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import When from "../parts/When.svelte";
  import Door from "./Door.svelte";

  let { me }: { me: Me } = $props();

  const asking = new Task();
  const given = route.param("code") || route.param("user_code");
  let typed = $state(given);
  let waiting = $state.raw<DeviceWaiting>();
  let workspace = $state(untrack(() => me.workspace.id));
  let isApproved = $state<boolean>();
  let isReady = $state(!given);

  const workspaceName = $derived(me.workspaces.find(({ id }) => id === workspace)?.name);

  const find = () =>
    asking.run(async () => {
      const letters = typed.toUpperCase().replace(/[^A-Z0-9]/g, "");
      if (letters.length !== 8) throw new Error("A code has eight characters, such as ABCD-EFGH.");
      waiting = await server.device(`${letters.slice(0, 4)}-${letters.slice(4)}`);
    });
  if (given) find().then(() => (isReady = true));

  const answer = ({ user_code }: DeviceWaiting, approve: boolean) =>
    asking.run(async () => {
      await server.answerDevice(user_code, { approve, workspace });
      isApproved = approve;
    });
</script>

{#snippet below()}
  Signed in as {me.member?.email}. <button class="plain" onclick={() => asking.run(() => session.signOut())}>Sign out</button>
{/snippet}

{#snippet onward()}<a href="/asks">Go to {me.workspace.name}</a>{/snippet}

{#if waiting && isApproved}
  <Door title="Machine connected" text="{waiting.machine} is signing in to {workspaceName}. You can close this tab." below={onward} />
{:else if isApproved === false}
  <Door title="Refused" text="That machine got no access, and its code no longer works." below={onward} />
{:else if waiting}
  {const request = $derived(waiting)}
  <Door title="Connect this machine?" text="Check that Handrail on your machine shows the same code." {below}>
    <p class="code">{request.user_code}</p>
    <dl>
      <dt>Machine</dt>
      <dd><Text text={request.machine} /></dd>
      <dt>Asked</dt>
      <dd><When time={request.asked} /></dd>
      {#if me.workspaces.length < 2}
        <dt>Workspace</dt>
        <dd>{workspaceName}</dd>
      {/if}
    </dl>
    {#if me.workspaces.length > 1}
      <label class="field">
        <span>Workspace</span>
        <select bind:value={workspace}>{#each me.workspaces as { id, name } (id)}<option value={id}>{name}</option>{/each}</select>
      </label>
    {/if}
    <Banner tone="info" text="If someone else sent you this code or link, refuse. The machine could act as you, and answer your asks." />
    <Banner text={asking.error} />
    <div class="row">
      <button class="large grow" disabled={asking.busy} onclick={() => answer(request, false)}>Refuse</button>
      <button class="primary large grow" disabled={asking.busy} onclick={() => answer(request, true)}>Approve</button>
    </div>
  </Door>
{:else if isReady}
  <Door title="Connect a machine" text="Type the code that Handrail shows on it." {below}>
    <form class="stack" onsubmit={(event) => (event.preventDefault(), find())}>
      <input
        class="code"
        type="text"
        aria-label="Code"
        placeholder="ABCD-EFGH"
        required
        autocomplete="off"
        autocapitalize="characters"
        spellcheck="false"
        bind:value={typed}
        {@attach (field) => field.focus()}
      />
      <Banner text={asking.error} />
      <button class="primary large" disabled={asking.busy}>Continue</button>
    </form>
  </Door>
{/if}

<style>
  .code, input.code { padding: 12px; font: 600 28px/1.3 var(--mono); letter-spacing: 0.08em; text-align: center; text-transform: uppercase; }
  p.code { border-radius: 9px; background: var(--accent-wash); color: var(--accent); }
  input::placeholder { opacity: 0.45; }
  dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 6px 16px; }
  dt { color: var(--quiet); }
  dd { font-weight: 550; text-align: right; overflow-wrap: anywhere; }
  .row > button { flex: 1; }
</style>
