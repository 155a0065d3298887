<script lang="ts">
  import { onMount } from "svelte";

  import Icon from "./Icon.svelte";

  let { until }: { until: number } = $props();

  let now = $state(Date.now());
  onMount(() => {
    const timer = setInterval(() => (now = Date.now()), 1000);
    return () => clearInterval(timer);
  });
  const seconds = $derived(Math.max(0, Math.floor((until - now) / 1000)));
</script>

<span class="row tag numbers" role="timer">
  <Icon name="clock" size={14} />
  {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")} left
</span>

<style>
  span.tag { gap: 4px; background: var(--ask-wash); color: var(--ask); }
</style>
