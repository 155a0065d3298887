<!-- It shows what is true, so it moves only once the change has been made. -->
<script lang="ts">
  let { on, label, onchange }: { on: boolean; label?: string; onchange: (on: boolean) => unknown } = $props();
</script>

<input
  type="checkbox"
  role="switch"
  aria-label={label}
  checked={on}
  onchange={(event) => {
    event.currentTarget.checked = on;
    onchange(!on);
  }}
/>
