<!-- The remote MCP servers that have asked for a sign-in. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke, on } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { RemoteSignIn, RemoteState } from "../../lib/types";
  import { sentence } from "../../lib/words";

  const STATES: Record<RemoteState, [tone: string, words: string]> = {
    signed_out: ["", "Signed out"],
    needed: ["bad", "Needs a sign-in"],
    signed_in: ["good", "Signed in"],
    needs_more: ["bad", "Needs more access"],
  };

  const servers = new Loaded<RemoteSignIn[]>();
  const working = new Task();
  /** By id: where the browser was sent. */
  const links = $state<Record<string, string>>({});
  const isShownInRow = $derived(servers.value?.some(({ error }) => error?.toLowerCase() === working.error?.toLowerCase()));

  const look = () => servers.load(invoke("remote_list"));
  $effect(() => {
    const listening = on("sign-ins", look);
    void listening.then(look);
    return () => void listening.then((stop) => stop());
  });

  const signIn = (id: string) => working.run(async () => (links[id] = await invoke("remote_sign_in", { id })));
  const copy = (link: string) => working.run(() => navigator.clipboard.writeText(link).then(() => app.say("Copied.")));
</script>

<Banner text={servers.error ?? (isShownInRow ? undefined : working.error)} />
{#if servers.value?.length}
  <section class="card list" aria-label="Sign-ins">
    <header class="row"><h2>Sign-ins</h2><span class="quiet small">For remote servers. Every agent shares them.</span></header>
    {#each servers.value as { id, name, address, state, waiting, error, unsaved } (id)}
      {const [tone, words] = $derived(waiting ? ["", "Waiting for your browser"] : STATES[state])}
      {const link = $derived(waiting ? links[id] : undefined)}
      <div class="row">
        <span class="grow lines">
          <strong class="wrap-anywhere"><Text text={name} /></strong>
          <span class="quiet small one-line"><Text text={address} /></span>
          {#if error}<span class="small wrap-anywhere wrong"><Text text={sentence(error)} /></span>{/if}
          {#if unsaved}<span class="small wrap-anywhere">It lasts only until Handrail quits, because {unsaved}.</span>{/if}
        </span>
        <span class="tag {tone}">{words}</span>
        {#if link}<button onclick={() => copy(link)}>Copy the link</button>{/if}
        {#if state === "signed_in" || state === "needs_more"}
          <button disabled={working.busy} onclick={() => working.run(() => invoke("remote_sign_out", { id }))}>Sign out</button>
        {/if}
        {#if state !== "signed_in"}
          <button class={{ primary: !waiting }} disabled={working.busy} onclick={() => signIn(id)}>{waiting ? "Start again" : "Sign in"}</button>
        {/if}
      </div>
    {/each}
  </section>
{/if}

<style>
  .lines { display: flex; flex-direction: column; }
  .wrong { color: var(--stop); }
</style>
