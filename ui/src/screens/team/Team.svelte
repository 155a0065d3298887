<!-- Who and where the person is signed in as, or else the way to sign in. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { TeamStatus } from "../../lib/types";
  import { count, sentence } from "../../lib/words";
  import { need, STATE_NAMES } from "./link";
  import SignIn from "./SignIn.svelte";

  const PLACES = { keychain: "in your keychain", file: "in a file that only you can read", variable: "from HANDRAIL_KEY" };
  const team = new Loaded<TeamStatus>();
  const retrying = new Task();
  let isLeaving = $state(false);
  let isRenewing = $state(false);
  let warning = $state<string>();

  const reload = () => team.load(invoke("team"));
  $effect(() => {
    if (app.inbox.value && app.indexed >= 0) reload();
  });
  // The queue drains a moment after the journal has changed, and no event says so.
  $effect(() => {
    const timer = team.value?.state === "connected" && team.value.queued > 0 ? setTimeout(reload, 1000) : undefined;
    return () => clearTimeout(timer);
  });

  async function signedIn() {
    await reload();
    [isRenewing, warning] = [false, undefined];
  }

  async function signOut() {
    warning = (await invoke("team_sign_out")) ?? undefined;
    app.say(warning ? "Signed out." : "Signed out. This computer’s key is revoked.");
    await reload();
  }
</script>

<Banner text={team.error ?? retrying.error ?? warning} />
{#if team.value}
  {const { state, problem, server, preset_address, key_in, who, maps, queued, notices, sharing, judges_own_rules } = $derived(team.value)}
  <section class="card list" aria-label="Team">
    {#if state === "signed_out" || isRenewing}
      <div class="stack"><h2>Sign in to your team</h2><SignIn again={isRenewing} preset={preset_address} ondone={signedIn} /></div>
    {:else}
      <header class="row">
        <div class="grow wrap-anywhere">
          <h2><Text text={who?.workspace ?? "Your team"} /></h2>
          <p class="quiet small"><Text text={[who && `${who.email ?? who.name}, ${who.role}`, server].filter(Boolean).join(" · ")} /></p>
        </div>
        <span class={["tag", { good: state === "connected", bad: need(team.value) }]} role="status">{STATE_NAMES[state]}</span>
        {#if key_in !== "variable"}<button onclick={() => (isLeaving = true)}>Sign out…</button>{/if}
      </header>
      {#if problem}
        <div>
          <Banner
            tone={state === "offline" ? "info" : "error"}
            text={need(team.value) ?? `${sentence(problem)} Handrail keeps trying, and the team’s rules stay active.`}
          >
            {#if state === "key_rejected" && key_in !== "variable"}
              <button onclick={() => (isRenewing = true)}>Sign in again</button>
            {:else}
              <button onclick={() => retrying.run(() => invoke("team_reconnect"))}>{state === "keychain_locked" ? "Unlock" : "Try now"}</button>
            {/if}
          </Banner>
        </div>
      {/if}
      {#each notices as text (text)}<div><Banner tone="info" {text} /></div>{/each}
      <Setting as="div" title="{count(maps, 'team map')} active" text={key_in && `The key ${who ? `${who.key_prefix}… ` : ""}is ${PLACES[key_in]}.`}>
        <span class="quiet small numbers">{queued > 0 ? `${count(queued, "record")} to send` : "Nothing is waiting to be sent"}</span>
      </Setting>
      <div class="wrap-anywhere">
        <strong>What your team sees</strong>
        {#each sharing as text (text)}<p class="quiet small"><Prose {text} /></p>{/each}
      </div>
      {#if judges_own_rules !== null}
        <Setting title="Let the team’s judge decide my own rules" text="The rules, and the actions that they apply to, then go through the team’s server.">
          <Switch on={judges_own_rules} onchange={(on) => retrying.run(() => invoke("team_judge_own_rules", { isGiven: on }).then(reload))} />
        </Setting>
      {/if}
    {/if}
  </section>
{/if}

{#if isLeaving}
  <Confirm
    title="Sign out of your team?"
    text="This computer’s key is revoked, and the team’s rules no longer apply here."
    yes="Sign out"
    onyes={signOut}
    onclose={() => (isLeaving = false)}
  />
{/if}
