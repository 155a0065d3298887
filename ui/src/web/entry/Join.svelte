<!-- The server's first link, and invitations. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { Joining } from "../../lib/types";
  import { route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import Password from "../parts/Password.svelte";
  import Door from "./Door.svelte";

  let { token }: { token: string } = $props();

  const invitation = new Loaded<Joining>();
  const joining = new Task();
  const typed = $state({ name: "", password: "", email: "", workspace: "" });

  $effect(() => void invitation.load(token ? server.joining(token) : Promise.reject("This link is cut short. Copy all of it, with the part after the #.")));

  function submit(event: SubmitEvent) {
    event.preventDefault();
    joining.run(async () => {
      session.enter(await server.join(token, { ...typed, email: typed.email || null, workspace: typed.workspace || null }));
      route.replace("/asks");
    });
  }
</script>

{#if invitation.value}
  {const { workspace, email, has_account, is_reset } = $derived(invitation.value)}
  {
    const invited = $derived(
      has_account ? "You have an account here already. Confirm it with your password." : "You are invited to share its rules, and to answer for yours.",
    )
  }
  {
    const [title, text, yes] = $derived(
      is_reset
        ? ["Choose a new password", "Your other browsers and your machines will be signed out.", "Set password"]
        : workspace
        ? [`Join ${workspace}`, invited, "Join"]
        : ["Set up Handrail", "Create your team’s workspace. You will be its first admin.", "Create workspace"],
    )
  }
  <Door {title} {text}>
    <form class="stack" onsubmit={submit}>
      {#if !workspace && !is_reset}
        <label class="field"><span>Workspace name</span><input
            type="text"
            required
            autocomplete="organization"
            placeholder="Your team or company"
            bind:value={typed.workspace}
          /></label>
      {/if}
      {#if !has_account && !is_reset}<label class="field"><span>Your name</span><input
            type="text"
            required
            autocomplete="name"
            bind:value={typed.name}
          /></label>{/if}
      <label class="field">
        <span>Email</span>
        <input
          type="email"
          required
          autocomplete="username"
          readonly={email !== null}
          bind:value={() => email ?? typed.email, (value) => (typed.email = value)}
        />
      </label>
      <Password label="Password" isNew={!has_account} bind:value={typed.password} />
      <Banner text={joining.error} />
      <button class="primary large" disabled={joining.busy}>{yes}</button>
    </form>
  </Door>
{:else if invitation.error}
  <Door title="This link does not work">
    <Banner text={invitation.error} />
    <p class="quiet">If you have joined already, sign in.</p>
    <a class="button large" href="/">Sign in</a>
  </Door>
{/if}

<style>
  input:read-only { background: var(--inset); color: var(--quiet); }
</style>
