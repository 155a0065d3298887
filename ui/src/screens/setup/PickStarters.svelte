<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Prose from "../../components/Prose.svelte";
  import { invoke } from "../../lib/api";
  import { Loaded } from "../../lib/loading.svelte";
  import type { BookMap, Rulebook } from "../../lib/types";

  let { maps = $bindable() }: { maps: string[] } = $props();

  const book = new Loaded<Rulebook>();
  book.load(invoke("rules_list", { projects: [] }));

  const pick = (id: string, on: boolean) => (maps = [...maps.filter((other) => other !== id), ...(on ? [id] : [])]);
  const isThere = ({ id, optional }: BookMap) => Boolean(optional ? optional.list : book.value?.own.some((own) => own.id === id || own.place === `${id}.toml`));
</script>

{#snippet choices(title: string, offered: BookMap[])}
  <section class="card list" aria-label={title}>
    <h3>{title}</h3>
    {#each offered as map (map.id)}
      <label class="row">
        <input
          type="checkbox"
          checked={isThere(map) || maps.includes(map.id)}
          disabled={isThere(map)}
          onchange={({ currentTarget }) => pick(map.id, currentTarget.checked)}
        />
        <span class="grow"><strong>{map.name}</strong><br /><span class="quiet small"><Prose text={map.description ?? map.rules[0]?.text ?? ""} /></span></span>
        {#if isThere(map)}<span class="tag good">{map.optional ? "On" : "Added"}</span>{/if}
      </label>
    {/each}
  </section>
{/snippet}

<Banner text={book.error} />
{#if book.value}
  {@render choices("Starter maps", book.value.starters)}
  {@render choices("Ask more often", book.value.shipped.filter((map) => map.optional?.takes === "flag"))}
{/if}
