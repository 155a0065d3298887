<!-- One part of the home screen, with a way to the screen that has all of it. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Icon from "../../components/Icon.svelte";
  import { app, type Place } from "../../lib/app.svelte";

  let { title, more, children }: { title: string; more?: [Place, string]; children: Snippet } = $props();
</script>

<section class="stack tight" aria-label={title}>
  <div class="row heading">
    <h2 class="grow">{title}</h2>
    {#if more}<button class="plain small" onclick={() => (app.place = more[0])}>{more[1]}<Icon name="next" size={13} /></button>{/if}
  </div>
  {@render children()}
</section>

<style>
  .heading { min-height: 30px; }
  button { gap: 2px; }
</style>
