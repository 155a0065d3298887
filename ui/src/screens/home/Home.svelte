<!-- Each section fetches what it shows, and leaves itself out when it has nothing to say. -->
<script lang="ts">
  import Page from "../../components/Page.svelte";
  import Attention from "./Attention.svelte";
  import Guarded from "./Guarded.svelte";
  import Today from "./Today.svelte";
</script>

<Page title="Home">
  <div class="stack loose">
    <Attention />
    <Guarded />
    <Today />
  </div>
</Page>
