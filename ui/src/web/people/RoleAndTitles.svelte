<!-- What a person may do, and which rules they own. -->
<script lang="ts">
  import Choices from "../../components/Choices.svelte";
  import Icon from "../../components/Icon.svelte";
  import Text from "../../components/Text.svelte";
  import type { Role } from "../../lib/types";
  import { linesOf, ROLES } from "../lib/words";

  let { role = $bindable(), titles = $bindable(), unclaimed }: { role: Role; titles: string[]; unclaimed: string[] } = $props();

  /** One a line, since a title may contain a comma. */
  let typed = $state(titles.join("\n"));
  const offered = $derived(unclaimed.filter((owner) => !owner.includes("@") && !titles.some((title) => title.toLowerCase() === owner.toLowerCase())));

  function type(text: string) {
    typed = text;
    titles = linesOf(text);
  }
</script>

<Choices label="Role" options={Object.entries(ROLES).map(([value, words]) => [value as Role, ...words])} bind:value={role} />
<div class="stack tight">
  <label class="field">
    <span>Titles</span>
    <textarea rows="2" placeholder="One a line, such as Support lead" bind:value={() => typed, type}></textarea>
  </label>
  <p class="hint">They answer asks about the rules whose owner is one of these titles.</p>
  {#if offered.length > 0}
    <div class="row wrap" role="group" aria-label="Owners that match no member">
      {#each offered as owner (owner)}
        <button type="button" onclick={() => type([...titles, owner].join("\n"))}>
          <Icon name="plus" size={14} /><span class="one-line"><Text text={owner} /></span>
        </button>
      {/each}
    </div>
  {/if}
</div>

<style>
  button { max-width: 100%; }
</style>
