<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import { type Desk, ruleOf } from "../../components/offers/desk";
  import OfferList from "../../components/offers/OfferList.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { offers } from "../../lib/offers.svelte";
  import type { Offer, OfferView } from "../../lib/types";
  import { baseName } from "../../lib/words";
  import { work } from "../rules/work.svelte";

  const ofTeam = (offer: Offer) => offer.source === "team";
  const deciding = (offer: Offer, decided: Promise<Offer>) => decided.finally(() => offers.refresh(ofTeam(offer)));

  async function edit({ offer, file }: OfferView) {
    if (!work.isUnsaved) await work.edit(baseName(file), ruleOf(offer));
    app.place = "rules";
  }

  const desk: Desk = {
    view: (offer) => invoke("offers_view", { ofTeam: ofTeam(offer), id: offer.id }),
    accept: (offer, change) => deciding(offer, invoke("offers_accept", { ofTeam: ofTeam(offer), id: offer.id, change })),
    decline: (offer, reason) => deciding(offer, invoke("offers_decline", { ofTeam: ofTeam(offer), id: offer.id, reason })),
    editing: (view) => (view.offer.source === "user" && ruleOf(view.offer) && view.rule_text ? () => edit(view) : undefined),
  };
</script>

<Banner text={offers.error} />
{#if offers.all.length > 0}
  <div>
    <h2>Suggested changes</h2>
    <p class="quiet">No rule changes until you accept.</p>
  </div>
  <OfferList offers={offers.all} {desk} />
{/if}
