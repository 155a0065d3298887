<!-- Shown in place of any page, so that signing in leads to the page that was wanted. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import { Task } from "../../lib/loading.svelte";
  import { route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import Password from "../parts/Password.svelte";
  import Door from "./Door.svelte";

  const signingIn = new Task();
  const typed = $state({ email: "", password: "" });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    signingIn.run(async () => session.enter(await server.signIn(typed)));
  }
</script>

<Door title="Sign in to Handrail" text={route.parts[0] === "device" ? "Then you can connect your machine." : location.host}>
  {#if session.hasEnded}<Banner tone="info" text="Your session has ended. Sign in to go on where you were." />{/if}
  <form class="stack" onsubmit={submit}>
    <label class="field"><span>Email</span><input
        type="email"
        required
        autocomplete="username"
        bind:value={typed.email}
        {@attach (field) => field.focus()}
      /></label>
    <Password label="Password" bind:value={typed.password} />
    <Banner text={signingIn.error} />
    <button class="primary large" disabled={signingIn.busy}>Sign in</button>
  </form>
  {#snippet below()}No account yet? Ask an admin of your team for an invitation.{/snippet}
</Door>
