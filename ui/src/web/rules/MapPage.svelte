<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Icon from "../../components/Icon.svelte";
  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import { toast } from "../../lib/toast.svelte";
  import type { MapHistory } from "../../lib/types";
  import { follow, live } from "../lib/live.svelte";
  import { link } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import { dotted } from "../lib/words";
  import WebPage from "../parts/WebPage.svelte";
  import When from "../parts/When.svelte";
  import RuleRows from "./RuleRows.svelte";
  import { unsaved } from "./unsaved";
  import Warnings from "./Warnings.svelte";
  import { story, VERSION_STATES } from "./words";

  let { history }: { history: MapHistory } = $props();

  const people = follow(["people", "rules"], server.members);
  let isRetiring = $state(false);
  const { map, versions } = $derived(history);
  const liveText = $derived(versions.find(({ state }) => state === "live")?.text);
  const linted = follow(["tools"], async () => (liveText ? server.lintMap({ text: liveText }) : undefined));
  const about = $derived(dotted(map.description, map.apps.length > 0 && `Only for ${map.apps.join(", ")}`));

  async function retire() {
    await server.retire(map.id);
    toast.say("Retired. No machine enforces it any more.");
    live.refresh("rules");
  }
</script>

<WebPage title={map.name} back={["/rules", "Rules"]}>
  {#snippet actions()}
    {#if unsaved(map.id).read()}
      <a class="button primary" href={link("rules", map.id, "edit")}>Go on editing</a>
    {:else}
      <a class="button" href={link("rules", map.id, "edit")}>Edit as text</a>
      <a class="button primary" href={link("rules", map.id, "add")}>{session.mayEdit ? "Add a rule" : "Propose a rule"}</a>
    {/if}
  {/snippet}

  {#if about}<p class="quiet wrap-anywhere"><Prose text={about} /></p>{/if}
  {#each versions.filter(({ state }) => state === "draft") as { version, author } (version)}
    <Banner tone="info" text="Draft {version} by {author} waits for {session.mayEdit ? 'your' : 'an editor’s'} approval.">
      <a class="button" href={link("rules", map.id, "versions", version)}>Review</a>
    </Banner>
  {/each}
  {#if !map.live}<Banner tone="info" text="No version is live, so these rules are not active." />{/if}
  <Warnings text={liveText ?? ""} live={undefined} linted={linted.value} />
  <section class="card list" aria-label="Rules"><RuleRows {map} unclaimed={people.value?.unclaimed_owners ?? []} /></section>

  <h2>Versions</h2>
  <ol class="card list">
    {#each versions as version (version.version)}
      {const [name, tone] = $derived(VERSION_STATES[version.state])}
      <li>
        <a class="line" href={link("rules", map.id, "versions", version.version)}>
          <div class="grow wrap-anywhere">
            <p><strong>Version {version.version}</strong> {#if version.note}<Text text={version.note} />{/if}</p>
            <p class="quiet small"><Text text={story(version)} /> · <When time={version.written} /></p>
          </div>
          <span class={["tag", tone]}>{name}</span>
          <Icon name="next" />
        </a>
      </li>
    {/each}
  </ol>
  {#if map.live}
    <div class="row">
      <a class="button" href={server.exportLink(map.id)} download="{map.id}.toml">Export</a>
      {#if session.mayEdit}<button class="danger" onclick={() => (isRetiring = true)}>Retire map</button>{/if}
    </div>
  {/if}
</WebPage>

{#if isRetiring}
  <Confirm
    title="Retire this map?"
    text="The rules of “{map.name}” stop applying on every machine. Its versions are kept, and you can restore one."
    yes="Retire"
    onyes={retire}
    onclose={() => (isRetiring = false)}
  />
{/if}

<style>
  h2 { margin-top: 8px; }
  strong { margin-right: 4px; }
</style>
