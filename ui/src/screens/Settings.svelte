<script lang="ts">
  import { onMount } from "svelte";

  import Banner from "../components/Banner.svelte";
  import Dialog from "../components/Dialog.svelte";
  import Page from "../components/Page.svelte";
  import Segments from "../components/Segments.svelte";
  import Setting from "../components/Setting.svelte";
  import { invoke } from "../lib/api";
  import { app } from "../lib/app.svelte";
  import { Loaded, Task } from "../lib/loading.svelte";
  import { theme } from "../lib/theme.svelte";
  import type { Preferences, Removed } from "../lib/types";
  import { count, when } from "../lib/words";
  import Undone from "./agents/Undone.svelte";
  import Learning from "./corrections/Learning.svelte";
  import DesktopSettings from "./DesktopSettings.svelte";
  import Doctor from "./Doctor.svelte";
  import Judge from "./judge/Judge.svelte";
  import CheckpointSettings from "./sessions/CheckpointSettings.svelte";
  import Team from "./team/Team.svelte";

  const settings = new Loaded<Preferences>();
  const saving = new Task();
  let isRemoving = $state(false);
  let deletesCheckpoints = $state(false);
  let removed = $state.raw<Removed>();
  let shorterDays = $state<number>();

  const reload = () => settings.load(invoke("settings"));
  const save = (change: () => Promise<unknown>) => saving.run(() => change().finally(reload));
  onMount(reload);

  const pausedUntil = $derived(app.inbox.value?.standing.pause?.until);
  const pause = (minutes: number) => save(() => invoke("inbox_change", { change: { change: "pause", minutes } }));
  const withPresent = (choices: number[], present: number) => (choices.includes(present) ? choices : [present, ...choices]);
  const waitName = (seconds: number) => (seconds > 0 && seconds % 60 === 0 ? count(seconds / 60, "minute") : count(seconds, "second"));
  const forever = (days: number) => days || Infinity;

  const isSignedIn = $derived(app.inbox.value?.link.state !== "signed_out");

  async function remove() {
    const done = await invoke("remove_handrail").finally(() => (isRemoving = false));
    try {
      if (deletesCheckpoints) await invoke("checkpoints_delete");
    } finally {
      removed = done;
    }
  }

  function keep(select: HTMLSelectElement, present: number) {
    const days = Number(select.value);
    select.value = String(present);
    if (forever(days) < forever(present)) shorterDays = days;
    else save(() => invoke("settings_keep_days", { days }));
  }
</script>

<Page title="Settings">
  <Banner text={settings.error ?? saving.error} />
  {#each app.trouble.filter(({ screen }) => screen === "settings") as { message } (message)}<Banner text={message} />{/each}
  <Team />
  <section class="card list" aria-label="This computer">
    {#key removed}<DesktopSettings />{/key}
    <Setting as="div" title="Appearance">
      <Segments label="Appearance" options={[["system", "System"], ["light", "Light"], ["dark", "Dark"]]} bind:value={theme.choice} />
    </Setting>
  </section>

  {#key removed}<Judge />{/key}

  <section class="card list" aria-label="Guarding">
    <Setting
      as="div"
      title={pausedUntil ? `Paused until ${when(pausedUntil)}` : "Pause"}
      text="Actions are still recorded. Self-protection, team rules and spending limits stay on."
    >
      {#if pausedUntil}
        <button onclick={() => save(() => invoke("inbox_change", { change: { change: "resume" } }))}>Resume</button>
      {:else}
        <button onclick={() => pause(15)}>For 15 minutes</button>
        <button onclick={() => pause(60)}>For an hour</button>
      {/if}
    </Setting>
    {#if settings.value}
      {const { ask_wait, fail_closed, fail_open, keep_days } = $derived(settings.value)}
      <Setting title="Wait for an answer" text="After this, the action is refused. Some agents give up on an MCP call sooner.">
        <select value={ask_wait} onchange={({ currentTarget: { value } }) => save(() => invoke("agents_apply", { choices: { ask_wait: Number(value) } }))}>
          {#each withPresent([30, 60, 120, 300, 600], ask_wait) as seconds (seconds)}<option value={seconds}>{waitName(seconds)}</option>{/each}
        </select>
      </Setting>
      <Setting
        title="When a check cannot be made"
        text="What happens to a write when, for example, a map has an error or the judge cannot be reached. Reads are always allowed."
      >
        <select
          value={fail_closed ? "block" : fail_open ? "run" : "ask"}
          onchange={({ currentTarget: { value } }) => save(() => invoke("agents_apply", { choices: { fail_closed: value === "block", fail_open: value === "run" } }))}
        >
          <option value="ask">Ask me</option>
          <option value="block">Refuse it</option>
          <option value="run">Let it run unchecked</option>
        </select>
      </Setting>
      <Setting
        title="Keep activity"
        text={isSignedIn ? "On this computer, with secrets taken out. Your team keeps its own copy." : "It stays on this computer, with secrets taken out."}
      >
        <select value={keep_days} onchange={({ currentTarget }) => keep(currentTarget, keep_days)}>
          {#each withPresent([7, 30, 90, 365, 0], keep_days) as days (days)}<option value={days}>{days ? `For ${count(days, "day")}` : "Always"}</option>{/each}
        </select>
      </Setting>
    {/if}
  </section>

  {#key removed}<CheckpointSettings />{/key}

  {#key removed}<Learning />{/key}

  {#key removed}<Doctor />{/key}

  <section class="card list" aria-label="Removal">
    <Setting as="div" title="Remove Handrail" text="Removes Handrail from every agent, deletes its keys, and stops it from starting at login.">
      <button class="danger" onclick={() => (isRemoving = true)}>Remove…</button>
    </Setting>
  </section>
  <p class="quiet small">Handrail {app.about?.version} · Your rules, activity and backups are in {app.short(app.about?.handrail_home ?? "")}</p>
</Page>

{#if isRemoving}
  <Dialog narrow title="Remove Handrail from every agent?" onclose={() => (isRemoving = false)}>
    <p>
      Their files go back to how they were, and your own later changes stay. Your rules and activity are kept. Sign-ins to remote servers, the key of the judge
      and the backups of your agents’ files are deleted.{isSignedIn ? " You are signed out of your team." : ""}
    </p>
    <label class="row"><input type="checkbox" bind:checked={deletesCheckpoints} /> Also delete the checkpoints, which are copies of your files</label>
    {#snippet footer()}
      <button onclick={() => (isRemoving = false)}>Cancel</button>
      <button class="danger" onclick={() => save(remove)}>Remove Handrail</button>
    {/snippet}
  </Dialog>
{:else if removed}
  <Dialog title="Handrail is removed" onclose={() => (removed = undefined)}>
    <Undone report={removed.report} />
    {#each removed.keys_left as text (text)}<Banner {text} />{/each}
    <p class="quiet">Once your agents are restarted, you can quit Handrail and delete {app.short(app.about?.handrail_home ?? "")}.</p>
  </Dialog>
{:else if shorterDays}
  {const days = $derived(shorterDays)}
  <Dialog narrow title="Keep activity for {count(days, 'day')}?" onclose={() => (shorterDays = undefined)}>
    <p>Anything older is deleted now, and cannot be brought back.</p>
    {#snippet footer()}
      <button onclick={() => (shorterDays = undefined)}>Cancel</button>
      <button class="danger" onclick={() => save(() => invoke("settings_keep_days", { days }).finally(() => (shorterDays = undefined)))}>
        Delete older activity
      </button>
    {/snippet}
  </Dialog>
{/if}
