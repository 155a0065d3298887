<script lang="ts">
  import Empty from "../../components/Empty.svelte";
  import { type Desk, ruleOf } from "../../components/offers/desk";
  import OfferList from "../../components/offers/OfferList.svelte";
  import Text from "../../components/Text.svelte";
  import type { Loaded } from "../../lib/loading.svelte";
  import type { Offers } from "../../lib/types";
  import { when } from "../../lib/words";
  import { live } from "../lib/live.svelte";
  import { link, query, route } from "../lib/route.svelte";
  import { server } from "../lib/server";
  import { dotted } from "../lib/words";
  import WebPage from "../parts/WebPage.svelte";

  let { offers }: { offers: Loaded<Offers> } = $props();

  const all = $derived(offers.value?.offers ?? []);
  const open = $derived(all.filter((offer) => offer.state === "open"));
  const others = $derived(open.filter((offer) => !offer.is_for_me));
  const refresh = () => live.refresh("offers");

  const desk: Desk = {
    view: ({ id }) => server.offer(id),
    accept: ({ id }, change) => server.acceptOffer(id, { change }).finally(refresh),
    decline: ({ id }, reason) => server.declineOffer(id, { reason }).finally(refresh),
    editing: (
      { offer, rule_text },
    ) => (ruleOf(offer) && rule_text ? () => route.go(`${link("rules", offer.map, "edit")}?${query({ rule: ruleOf(offer) })}`) : undefined),
  };
</script>

<WebPage title="Offers" loaded={offers}>
  {#if offers.value && open.length === 0}
    <Empty
      icon="check"
      title="No change is suggested"
      text="When someone reports a verdict of one of your rules, the case shows up here with a change to accept."
    />
  {/if}
  <OfferList offers={open.filter((offer) => offer.is_for_me)} {desk} />

  {#if others.length > 0}
    <div class="heading">
      <h2>Waiting for other owners</h2>
      <p class="quiet">As an editor, you can decide these too.</p>
    </div>
    <OfferList offers={others} {desk} />
  {/if}

  {#if all.length > open.length}
    <h2 class="heading">Decided</h2>
    <ul class="card list">
      {#each all as { id, map, why, state, decided } (id)}
        {#if decided}
          <li>
            <a class="line" href={decided.version ? link("rules", map, "versions", decided.version) : link("rules", map)}>
              <div class="grow">
                <p class="one-line"><Text text={why} /></p>
                <p class="quiet small wrap-anywhere"><Text text={dotted(decided.by, when(decided.time), decided.words)} /></p>
              </div>
              <span class={["tag", { good: state === "accepted" }]}>{state === "declined" ? "Declined" : decided.is_draft ? "Drafted" : "Accepted"}</span>
            </a>
          </li>
        {/if}
      {/each}
    </ul>
  {/if}
</WebPage>

<style>
  .heading { margin-top: 8px; }
</style>
