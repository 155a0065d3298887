<!-- The judge's connection test, in the window and in the team's pages. -->
<script lang="ts">
  import { Task } from "../lib/loading.svelte";
  import type { JudgeTest, JudgeTestOutcome } from "../lib/types";
  import Banner from "./Banner.svelte";
  import Setting from "./Setting.svelte";

  let { test }: { test: () => Promise<JudgeTest> } = $props();

  const TAGS: Record<JudgeTestOutcome, [name: string, tone: string]> = {
    works: ["Working", "good"],
    misjudges: ["Unreliable", "waits"],
    slow: ["Too slow", "waits"],
    fails: ["Not working", "bad"],
  };
  const testing = new Task();
  let result = $state.raw<JudgeTest>();

  function start() {
    result = undefined;
    return testing.run(async () => (result = await test()));
  }
</script>

<Setting
  as="div"
  title="Connection"
  text={testing.busy ? "Asking the model…" : (result?.message ?? "Sends the model two simple test cases, and none of your data.")}
>
  <span role="status">{#if result}<span class="tag {TAGS[result.outcome][1]}">{TAGS[result.outcome][0]}</span>{/if}</span>
  <button aria-label="Test the judge" disabled={testing.busy} onclick={start}>Test</button>
</Setting>
{#if testing.error}<div><Banner text={testing.error} /></div>{/if}
