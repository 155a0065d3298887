<!-- A page with its title in the tab, a way back, and what became of fetching it. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Icon from "../../components/Icon.svelte";
  import Page from "../../components/Page.svelte";
  import type { Loaded } from "../../lib/loading.svelte";
  import type { Topic } from "../../lib/types";
  import { live } from "../lib/live.svelte";
  import { tabTitle } from "./tab.svelte";

  interface Props {
    title: string;
    back?: [to: string, name: string];
    loaded?: Pick<Loaded<unknown>, "value" | "error">;
    actions?: Snippet;
    children?: Snippet;
  }
  let { title, back, loaded, actions, children }: Props = $props();

  const retry = () => (Object.keys(live.turns) as Topic[]).forEach((topic) => live.refresh(topic));
</script>

<svelte:head><title>{tabTitle(title)}</title></svelte:head>

{#snippet above()}
  {#if back}<a class="row back" href={back[0]}><Icon name="back" size={15} /><span class="one-line">{back[1]}</span></a>{/if}
{/snippet}

<Page {title} {actions} {above}>
  {#if !(live.isLost && loaded?.value)}<Banner text={loaded?.error}><button onclick={retry}>Try again</button></Banner>{/if}
  {#if loaded && !loaded.value && !loaded.error}<p class="quiet loading" role="status">Loading…</p>{/if}
  {@render children?.()}
</Page>

<style>
  .back {
    align-self: flex-start;
    max-width: 100%;
    gap: 2px;
    margin: -10px 0 -20px -4px;
    padding: 10px 0;
    z-index: 1;
    color: var(--quiet);
    font-weight: 540;
    text-decoration: none;
  }
  .back:hover { color: var(--text); }
  /* A quick answer should not make it flicker. */
  .loading { animation: late 0.4s step-end; }
  @keyframes late { from { opacity: 0; } }
</style>
