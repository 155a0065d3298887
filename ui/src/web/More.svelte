<!-- The pages that a phone's bar has no room for. -->
<script lang="ts">
  import Icon from "../components/Icon.svelte";
  import Account from "./parts/Account.svelte";
  import WebPage from "./parts/WebPage.svelte";
  import { REST } from "./places";
</script>

<WebPage title="More">
  <ul class="card list">
    {#each REST as [to, name, icon] (to)}
      <li><a class="line" href="/{to}"><Icon name={icon} size={20} /><span class="grow">{name}</span><Icon name="next" /></a></li>
    {/each}
  </ul>
  <div class="card padded"><Account /></div>
</WebPage>

<style>
  li > a.line { min-height: 52px; }
</style>
