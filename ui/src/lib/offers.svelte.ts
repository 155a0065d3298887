// The suggested changes that wait for this person: on this machine, and on their team's server.
import { invoke, on } from "./api";
import { Loaded } from "./loading.svelte";
import type { Offer } from "./types";

class Offers {
  #here = new Loaded<Offer[]>();
  #ofTeam = new Loaded<Offer[]>();
  all = $derived([...(this.#here.value ?? []), ...(this.#ofTeam.value ?? [])]);
  error = $derived(this.#here.error ?? this.#ofTeam.error);

  refresh(ofTeam: boolean): Promise<void> {
    return (ofTeam ? this.#ofTeam : this.#here).load(invoke("offers_list", { ofTeam }));
  }

  async start(): Promise<void> {
    await Promise.all([on("offers", () => this.refresh(false)), on("team-offers", () => this.refresh(true))]);
    this.refresh(true);
    await this.refresh(false);
  }
}

export const offers = new Offers();
