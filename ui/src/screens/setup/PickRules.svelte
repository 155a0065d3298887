<script lang="ts">
 let { maps = $bindable() }: { maps: string[] } = $props();
</script>
<p>{maps}</p>