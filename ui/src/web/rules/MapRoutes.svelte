<!-- /rules/ID, /rules/ID/edit, /rules/ID/add and /rules/ID/versions/N -->
<script lang="ts">
  import { follow } from "../lib/live.svelte";
  import { route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import WebPage from "../parts/WebPage.svelte";
  import EditMap from "./EditMap.svelte";
  import MapPage from "./MapPage.svelte";
  import VersionPage from "./VersionPage.svelte";

  let { id }: { id: string } = $props();

  const loaded = follow(["rules"], () => server.history(id));
  const [, , view, number] = $derived(route.parts);
  const numbered = (wanted: unknown) => loaded.value?.versions.find(({ version }) => version === Number(wanted));
</script>

{#if !loaded.value}
  <WebPage title="Map" back={["/rules", "Rules"]} {loaded} />
{:else if view === "edit" || view === "add"}
  {const start = $derived(numbered(route.param("from")) ?? numbered(loaded.value.map.live) ?? loaded.value.versions[0])}
  <EditMap
    history={loaded.value}
    addsRule={view === "add"}
    rule={route.param("rule") || undefined}
    start={start?.text ?? ""}
    base={start && ["draft", "rejected"].includes(start.state) ? (start.base ?? 0) : undefined}
  />
{:else}
  {const version = $derived(numbered(number))}
  {#if version}<VersionPage history={loaded.value} {version} />{:else}<MapPage history={loaded.value} />{/if}
{/if}
