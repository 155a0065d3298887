<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { Task } from "../../lib/loading.svelte";
  import type { ProbeResult, ScoredService, ScoreTier } from "../../lib/types";
  import { sentence, when } from "../../lib/words";

  let { service, onprobed }: { service: ScoredService; onprobed: () => unknown } = $props();

  const TIERS: Record<ScoreTier, { name: string; tone: string }> = {
    automatic: { name: "Automatic", tone: "good" },
    trial: { name: "On trial", tone: "" },
    untried: { name: "Untried", tone: "" },
    ask: { name: "Asks", tone: "waits" },
    stop: { name: "Stopped", tone: "bad" },
  };
  const probing = new Task();
  let isOpen = $state(false);
  let found = $state.raw<ProbeResult>();

  const tier = $derived(TIERS[service.score.tier]);
  const payee = $derived(service.pay_to ?? service.probed?.pay_to);

  const probe = () =>
    probing.run(async () => {
      found = undefined;
      found = await invoke("routes_probe", { id: service.id });
      await onprobed();
    });

  function told({ alive, latency_ms, quotes, notes }: ProbeResult): string {
    const prices = quotes.flatMap(({ price, network }) => (price ? [`it quotes ${price} USDC on ${network}`] : []));
    return [alive ? `alive, in ${latency_ms} ms` : "down", ...prices, ...notes].map(sentence).join(" ");
  }
</script>

<li>
  <button class="line" aria-expanded={isOpen} onclick={() => (isOpen = !isOpen)}>
    <strong class="numbers score" title="Score, of 100">{service.score.total}</strong>
    <span class="grow">
      <strong class="one-line words"><Text text={service.name} /></strong>
      <span class="one-line quiet small words">{service.host} · {service.origin} · {service.categories.join(", ")}</span>
    </span>
    {#if service.probed?.alive === false}<span class="tag bad">Down</span>{/if}
    <span class="numbers quiet">{service.expected_price ? `${service.expected_price} USDC` : "No price"}</span>
    <span class="tag tier {tier.tone}">{tier.name}</span>
  </button>
  {#if isOpen}
    <div class="stack more">
      {#if service.description}<p class="wrap-anywhere">“<Text text={service.description} />”</p>{/if}
      <div class="row top">
        <p class="grow quiet small wrap-anywhere">
          <code>{service.method} {service.url}</code>{#if service.tool}, tool <code><Text text={service.tool} /></code>{/if}<br />
          {#if payee}Paid to <code>{payee}</code>.{:else}Its payee is not known yet.{/if}
          {#if service.probed}Probed {when(service.probed.time)}.{/if}
        </p>
        {#if service.url.startsWith("http")}
          <button disabled={probing.busy} title="Sends one request, and pays nothing" onclick={probe}>Probe</button>
        {/if}
      </div>
      <Banner text={probing.error} />
      {#if found}<Banner tone={found.alive ? (found.notes.length > 0 ? "info" : "good") : "error"} text={told(found)} />{/if}
      <table class="small">
        <tbody>
          {#each service.score.terms as { name, points, out_of, why } (name)}
            <tr>
              <th scope="row">{name}</th>
              <td class="bar"><span><span style:width="{(100 * points) / out_of}%"></span></span></td>
              <td class="numbers">{points} / {out_of}</td>
              <td class="quiet why">{why}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
  {/if}
</li>

<style>
  .score { width: 28px; font-size: 16px; text-align: right; }
  .words { display: block; }
  .tier { width: 80px; text-align: center; }
  .more { padding: 0 16px 14px 56px; }
  table { border-spacing: 0; }
  th, td { padding: 1px 14px 1px 0; }
  th { font-weight: 500; text-align: left; white-space: nowrap; }
  th::first-letter { text-transform: uppercase; }
  td.numbers { text-align: right; }
  .why { width: 100%; }
  .bar span { display: block; width: 90px; height: 6px; border-radius: 3px; background: var(--hover); }
  .bar span span { background: var(--accent); }
</style>
