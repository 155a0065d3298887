<!-- The one place to discover what is not in the sidebar yet. -->
<script lang="ts">
  import Icon from "../../components/Icon.svelte";
  import Page from "../../components/Page.svelte";
  import { app } from "../../lib/app.svelte";
  import { type Feature, features } from "../../lib/features.svelte";
  import DryRuns from "../plan/DryRuns.svelte";
  import WatchForm from "../review/WatchForm.svelte";
</script>

{#snippet heading(feature: Feature, name: string, title: string, text: string)}
  <div class="row">
    <span class="icon"><Icon name={feature} size={20} /></span>
    <div class="grow">
      <h2>{title}</h2>
      <p class="quiet">{text}</p>
    </div>
    {#if features.isInUse(feature)}<span class="tag good">In use</span>{/if}
    <button onclick={() => (app.place = feature)}>Open {name}</button>
  </div>
{/snippet}

<Page title="More">
  <p class="quiet">Each of these gets a place in the sidebar once you use it.</p>
  <section class="card list">
    {@render heading("plan", "Plan", "Preview writes with a dry run", "An MCP server’s reads run. Its writes collect in a plan, for you to look over and run.")}
    <DryRuns />
  </section>
  <section class="card list">
    {@render heading("review", "Review", "Review every edit to a folder", "Your agents get tools to propose edits there. A file changes only when you accept.")}
    <WatchForm />
  </section>
  <section class="card list">
    {@render heading("spend", "Spend", "Limit what agents spend", "Set a daily budget for paid services, and see each payment with its receipt.")}
  </section>
  <section class="card list">
    {@render heading("scan", "Scan", "Scan before you install", "Look for secrets, hidden code and planted instructions in a folder or an MCP server.")}
  </section>
</Page>

<style>
  .icon { display: flex; padding: 9px; border-radius: 9px; background: var(--accent-wash); color: var(--accent); }
</style>
