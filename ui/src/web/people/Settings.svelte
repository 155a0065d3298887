<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import FormDialog from "../../components/FormDialog.svelte";
  import Segments from "../../components/Segments.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import { Task } from "../../lib/loading.svelte";
  import { theme, THEMES } from "../../lib/theme.svelte";
  import { toast } from "../../lib/toast.svelte";
  import { count } from "../../lib/words";
  import { notifications } from "../asks/notifications.svelte";
  import { changes } from "../lib/request";
  import { route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import { linesOf, listed } from "../lib/words";
  import Password from "../parts/Password.svelte";
  import WebPage from "../parts/WebPage.svelte";
  import Judge from "./Judge.svelte";

  const KEEP_DAYS = [30, 90, 180, 365, 0];
  const SENT =
    "An action’s contents, if a rule of the team’s finds something or the member reports the case. Otherwise only the time, agent, kind, program or tool, verdict and project name.";
  const changing = new Task();
  let open = $state<"workspace" | "projects" | "new" | "password">();
  let typed = $state({ name: "", keep_days: 0, projects: "", current: "", new: "" });
  /** The workspace as it was when the form was opened. */
  let before = { name: "", keep_days: 0, detailed_projects: [] as string[] };

  const workspace = $derived(session.me?.workspace ?? { name: "", keep_days: 0, detailed_projects: [] });
  const kept = (days: number) => (days ? `for ${count(days, "day")}` : "for ever");
  const onclose = () => (open = undefined);

  function start(what: typeof open) {
    const { name, keep_days, detailed_projects } = workspace;
    before = { name, keep_days, detailed_projects };
    typed = { name: what === "new" ? "" : name, keep_days, projects: detailed_projects.join("\n"), current: "", new: "" };
    open = what;
  }

  async function saveWorkspace() {
    await server.changeWorkspace(changes(before, { name: typed.name, keep_days: typed.keep_days, detailed_projects: linesOf(typed.projects) }));
    await session.refresh();
  }

  async function makeWorkspace() {
    const { id } = await server.makeWorkspace({ name: typed.name });
    await session.switchTo(id);
    route.go("/asks");
  }

  async function savePassword() {
    await server.changePassword({ current: typed.current, new: typed.new });
    toast.say("Your password is changed, and your other browsers are signed out.");
  }
</script>

<WebPage title="Settings">
  <h2>Workspace</h2>
  <div class="card list">
    <Setting as="div" title={workspace.name} text="Activity is kept {kept(workspace.keep_days)}.">
      {#if session.isAdmin}<button aria-label="Edit workspace" onclick={() => start("workspace")}>Edit</button>{/if}
    </Setting>
    <Setting
      as="div"
      title="What machines send"
      text="{SENT}{workspace.detailed_projects.length > 0 ? ` In ${listed(workspace.detailed_projects)}, every action with its contents.` : ''}"
    >
      {#if session.isAdmin}<button onclick={() => start("projects")}>Choose projects</button>{/if}
    </Setting>
    {#if session.isAdmin}
      <Setting as="div" title="Another workspace" text="It has its own rules, members and keys."><button onclick={() => start("new")}>Create</button></Setting>
    {/if}
  </div>

  <h2>Judge</h2>
  <Judge />

  <h2>Account</h2>
  <div class="card list">
    <Setting as="div" title={session.me?.member?.name ?? ""} text={session.me?.member?.email}><button onclick={() => start("password")}>
        Change password
      </button></Setting>
  </div>

  <h2>This browser</h2>
  <Banner text={changing.error} />
  <div class="card list">
    {#if notifications.isOffered}
      <Setting title="Notify me of my asks" text="For as long as a Handrail tab is open.">
        <Switch on={notifications.isOn} onchange={(on) => changing.run(() => notifications.turn(on))} />
      </Setting>
    {/if}
    <div class="row wrap">
      <strong class="grow">Appearance</strong>
      <Segments label="Appearance" options={THEMES.map((name) => [name, name.charAt(0).toUpperCase() + name.slice(1)])} bind:value={theme.choice} />
    </div>
  </div>
</WebPage>

{#snippet name()}<label class="field"><span>Name</span><input type="text" required bind:value={typed.name} /></label>{/snippet}

{#if open === "workspace"}
  <FormDialog narrow title="Workspace" onsave={saveWorkspace} {onclose}>
    {@render name()}
    <label class="field">
      <span>Keep activity</span>
      <select bind:value={typed.keep_days}>
        {#each new Set([...KEEP_DAYS, workspace.keep_days]) as days (days)}<option value={days}>{kept(days)}</option>{/each}
      </select>
    </label>
    <p class="hint">Older activity is deleted from the server. Each machine keeps its own journal.</p>
  </FormDialog>
{:else if open === "projects"}
  <FormDialog narrow title="Projects that send everything" onsave={saveWorkspace} {onclose}>
    <label class="field"><span>Projects</span><textarea
        rows="4"
        placeholder="One a line: the name of the project’s folder"
        bind:value={typed.projects}
      ></textarea></label>
    <p class="hint">
      From now on, every action in them is sent with its commands, paths and text, with secrets taken out. Members are told, in the app and by <code>handrail
        status</code>.
    </p>
  </FormDialog>
{:else if open === "new"}
  <FormDialog narrow title="New workspace" yes="Create" onsave={makeWorkspace} {onclose}>{@render name()}</FormDialog>
{:else if open === "password"}
  <FormDialog narrow title="Change password" onsave={savePassword} {onclose}>
    <Password label="Current password" bind:value={typed.current} />
    <Password label="New password" isNew bind:value={typed.new} />
  </FormDialog>
{/if}

<style>
  h2 { margin: 4px 0 -6px; }
</style>
