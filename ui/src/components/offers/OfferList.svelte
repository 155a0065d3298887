<!-- Offers, oldest first, so that a new one moves none of the others. One at a time is open. -->
<script lang="ts">
  import { nameOrYou } from "../../lib/home.svelte";
  import type { Offer } from "../../lib/types";
  import { count, when } from "../../lib/words";
  import Icon from "../Icon.svelte";
  import Prose from "../Prose.svelte";
  import Text from "../Text.svelte";
  import type { Desk } from "./desk";
  import OfferBody from "./OfferBody.svelte";

  let { offers, desk }: { offers: Offer[]; desk: Desk } = $props();

  const WHOSE = { builtin: "Built-in rule", user: "", project: "Project rule", team: "Team rule" };
  // Nothing opens by itself, or the next offer's button would slide under the click that decided the last.
  let open = $state<string>();
  const ordered = $derived(offers.toSorted((one, other) => Date.parse(one.opened) - Date.parse(other.opened)));
</script>

{#each ordered as offer (offer.id)}
  {const isOpen = $derived(open === offer.id)}
  {const newest = $derived(offer.cases.at(-1))}
  <article class="card" aria-label={offer.why}>
    <button class="line" aria-expanded={isOpen} onclick={() => (open = isOpen ? undefined : offer.id)}>
      <span class="grow">
        <strong class="wrap-anywhere"><Prose text={offer.why} /></strong>
        {#if newest && !isOpen}<span class="quiet small one-line words"><Text
              text="{offer.source === 'team' ? newest.by : nameOrYou(newest.by, 'You')}: “{newest.words}”"
            /></span>{/if}
      </span>
      {#if offer.count > 1}<span class="tag">{count(offer.count, "case")}</span>{/if}
      {#if WHOSE[offer.source]}<span class="tag wide-only">{WHOSE[offer.source]}</span>{/if}
      <span class="quiet small numbers wide-only">{when(offer.opened)}</span>
      <span class={["quiet", "arrow", { isOpen }]}><Icon name="next" size={15} /></span>
    </button>
    {#if isOpen}<OfferBody {offer} {desk} />{/if}
  </article>
{/each}

<style>
  .words { display: block; }
  .arrow { display: flex; }
  .isOpen { rotate: 90deg; }
</style>
