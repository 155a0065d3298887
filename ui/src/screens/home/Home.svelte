<!-- Each section fetches what it shows, and leaves itself out when it has nothing to say. -->
<script lang="ts">
  import Page from "../../components/Page.svelte";
  import Losses from "../sessions/Losses.svelte";
  import Attention from "./Attention.svelte";
  import Guarded from "./Guarded.svelte";
  import Running from "./Running.svelte";
  import Today from "./Today.svelte";

  const DAY_MS = 86_400_000;
</script>

<Page title="Home">
  <div class="stack loose">
    <Attention />
    <Losses since={Date.now() - DAY_MS} />
    <Guarded />
    <Running />
    <Today />
  </div>
</Page>
