<!-- The address, and then the code to confirm in the browser. -->
<script lang="ts">
  import { onDestroy, onMount } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke, on } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import type { SignInCode } from "../../lib/types";

  /** With `again`, it starts at once, at the address of the last sign-in. */
  let { again = false, preset, ondone }: { again?: boolean; preset?: string | null; ondone: () => Promise<unknown> } = $props();

  const signingIn = new Task();
  const opening = new Task();
  let address = $derived(preset ?? "");
  let shown = $state.raw<SignInCode>();
  let isConfirmed = $state(false);

  const signIn = (url: string | null) =>
    signingIn.run(async () => {
      [shown, isConfirmed] = [await invoke("team_begin", { url }), false];
      if (await invoke("team_finish").finally(() => (shown = undefined))) app.say("Signed in. Your team’s rules are active.");
      await ondone();
    });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    signIn(address);
  }

  const listening = on("confirmed", () => (isConfirmed = true));
  onMount(() => void (again && signIn(null)));
  onDestroy(() => {
    listening.then((stop) => stop());
    if (signingIn.busy) invoke("team_cancel");
  });
</script>

<div class="stack">
  {#if shown}
    <div class="stack confirm" role="status" {@attach (code) => code.scrollIntoView({ block: "nearest" })}>
      <p>Check that your browser shows this code, and confirm it there.</p>
      <p class="code mono"><Text text={shown.code} /></p>
      {#if isConfirmed}
        <p class="quiet small">Confirmed. Saving the key in your keychain: unlock it if it asks.</p>
      {:else}
        <p class="quiet small wrap-anywhere">You can also enter it on any device, at <Text text={shown.page} /></p>
        <div class="row">
          <button onclick={() => invoke("team_cancel")}>Cancel</button>
          <button onclick={() => opening.run(() => invoke("team_open_page"))}>Open the browser again</button>
        </div>
      {/if}
    </div>
  {:else}
    <form class="row" onsubmit={submit}>
      <label class="field grow">
        <span>Your team’s address</span>
        <input type="text" inputmode="url" spellcheck="false" autocapitalize="off" placeholder="handrail.example.com" bind:value={address} />
      </label>
      <button class="primary" disabled={signingIn.busy || !address.trim()}>{signingIn.busy ? "Connecting…" : "Sign in"}</button>
    </form>
    <p class="quiet small">
      Your team’s rules then apply here, and the team sees an action’s contents only if one of its rules finds something, if you report it, or in projects that
      its admin names. For other actions it gets a summary.
    </p>
  {/if}
  <Banner text={signingIn.error ?? opening.error} />
</div>

<style>
  form { align-items: flex-end; }
  .confirm { align-items: center; padding: 8px 0; text-align: center; }
  .code { padding: 8px 20px; border-radius: 10px; background: var(--hover); font-size: 28px; font-weight: 600; letter-spacing: 0.1em; user-select: all; }
</style>
