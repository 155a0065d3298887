<!-- A switch for each MCP server. Turning one on also guards the server, since only a guard can preview a call. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Switch from "../../components/Switch.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { ServerSurvey, Survey } from "../../lib/types";
  import { applied, restartOnce } from "../agents/report";

  const agents = new Loaded<Survey>();
  const turning = new Task();
  const look = () => agents.load(invoke("agents_survey"));
  look();

  const servers = $derived(agents.value?.clients.flatMap((client) => client.servers) ?? []);
  const isGuarded = (server: ServerSurvey) => server.state === "guarded" || server.is_proxy;
  /** A file in git, or a new sign-in, is for the person to choose under Agents. */
  const canGuard = (server: ServerSurvey) => ["unguarded", "drifted"].includes(server.state) && !server.tracked && !server.may_need_sign_in;
  const named = (name: string) => servers.filter((server) => server.name.toLowerCase() === name);
  const names = $derived(
    [...new Set([...servers.filter((it) => isGuarded(it) || canGuard(it)).map((it) => it.name.toLowerCase()), ...Object.keys(app.modes.servers)])].sort(),
  );

  const turn = (name: string, on: boolean) =>
    turning.run(async () => {
      const unguarded = on ? named(name).filter(canGuard).map(({ id }) => id) : [];
      const report = unguarded.length > 0 ? applied(await invoke("agents_apply", { choices: { servers: unguarded } }).finally(look)) : undefined;
      await app.setMode(name, "dry_run", on);
      if (report) app.say(`${restartOnce(report.restart)} Until then, writes to ${name} still run.`);
    });
</script>

{#if agents.error ?? turning.error}<div><Banner text={agents.error ?? turning.error} /></div>{/if}
{#each names as name (name)}
  {const modes = $derived(app.modes.servers[name])}
  {const lacking = $derived(named(name).filter((server) => !isGuarded(server)))}
  <div class="row">
    <span class="grow wrap-anywhere">
      <strong><Text text={name} /></strong>
      {#if lacking.length > 0}
        <br /><span class="quiet small">
          {modes?.settings.dry_run || !lacking.every(canGuard) ? "Not guarded in every agent, so some of its writes still run" : "Handrail will guard it first"}
        </span>
      {/if}
    </span>
    {#if modes?.flags.dry_run && !modes.settings.dry_run}
      <span class="tag">On, by a flag</span>
    {:else}
      <Switch label="Dry run for {name}" on={modes?.settings.dry_run ?? false} onchange={(on) => turn(name, on)} />
    {/if}
  </div>
{:else}
  {#if agents.value}<p class="quiet">Your agents have no MCP server that Handrail can guard from here.</p>{/if}
{/each}
