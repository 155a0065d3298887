<script lang="ts">
  import { onThisClock } from "../lib/request";
  import { relative } from "../lib/words";

  let { time }: { time: string } = $props();

  let minutes = $state(0);
  $effect(() => {
    const timer = setInterval(() => minutes++, 60_000);
    return () => clearInterval(timer);
  });
</script>

{#key minutes}<time datetime={time} title={new Date(time).toLocaleString()}>{relative(onThisClock(time))}</time>{/key}
