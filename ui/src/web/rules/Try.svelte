<script lang="ts">
  import WebPage from "../parts/WebPage.svelte";
  import TryRules from "./TryRules.svelte";
</script>

<WebPage title="Try an action" back={["/rules", "Rules"]}><TryRules /></WebPage>
