<script lang="ts">
  import Banner from "../components/Banner.svelte";
  import Toast from "../components/Toast.svelte";
  import { theme } from "../lib/theme.svelte";
  import Device from "./entry/Device.svelte";
  import Door from "./entry/Door.svelte";
  import Join from "./entry/Join.svelte";
  import SignIn from "./entry/SignIn.svelte";
  import Frame from "./Frame.svelte";
  import { route } from "./lib/route.svelte";
  import { session } from "./lib/session.svelte";

  session.refresh();
  $effect.pre(() => theme.apply());
</script>

{#if route.parts[0] === "join"}
  {#key route.hash}<Join token={route.hash} />{/key}
{:else if session.me === null}
  <SignIn />
{:else if session.me && route.parts[0] === "device"}
  {#key route.search}<Device me={session.me} />{/key}
{:else if session.me}
  {#key session.scope}<Frame />{/key}
{:else if session.error}
  <Door title="No connection">
    <Banner text={session.error} />
    <button class="large" onclick={() => session.refresh()}>Try again</button>
  </Door>
{/if}
<Toast />
