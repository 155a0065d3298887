<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import { watch } from "./watch";

  const id = $props.id();
  const adding = new Task();
  let typed = $state("");

  function add(event: SubmitEvent) {
    event.preventDefault();
    return adding.run(() => watch(typed, true).then(() => (typed = "")));
  }
</script>

<form class="stack tight" onsubmit={add}>
  <div class="row">
    <input class="grow" type="text" aria-label="Folder to watch" placeholder="A folder, such as ~/code/shop/src" list={id} bind:value={typed} />
    <button disabled={adding.busy || !typed.trim()}>Turn on review</button>
  </div>
  <datalist {id}>{#each app.facets.value?.projects ?? [] as project (project)}<option value={app.short(project)}></option>{/each}</datalist>
  <Banner text={adding.error} />
</form>
