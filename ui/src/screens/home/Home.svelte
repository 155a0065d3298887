<!-- A section leaves itself out when it has nothing to say. -->
<script lang="ts">
  import Page from "../../components/Page.svelte";
  import { DAY_MS } from "../../lib/words";
  import Losses from "../sessions/Losses.svelte";
  import { followLosses } from "../sessions/rewinding.svelte";
  import Attention from "./Attention.svelte";
  import Guarded from "./Guarded.svelte";
  import Running from "./Running.svelte";
  import Today from "./Today.svelte";

  const losses = followLosses();
</script>

<Page title="Home">
  <div class="stack loose">
    <Attention />
    <Losses {losses} since={Date.now() - DAY_MS} />
    <Guarded />
    <Running />
    <Today losses={losses.value ?? []} />
  </div>
</Page>
