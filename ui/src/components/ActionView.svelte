<!-- The whole of an action. -->
<script lang="ts">
  import { editLines } from "../lib/diff";
  import { short } from "../lib/home.svelte";
  import type { Action, FileEdit } from "../lib/types";
  import CodeBox from "./CodeBox.svelte";
  import Command from "./Command.svelte";
  import Diff from "./Diff.svelte";
  import Text from "./Text.svelte";

  let { action, present = null, marked = [] }: { action: Action; present?: string | null; marked?: string[] } = $props();

  const title = (edit: FileEdit) => `${edit.delete ? "Delete " : ""}${short(edit.path)}`;

  function cell(value: unknown): string {
    if (typeof value === "string") return value;
    const inOneLine = JSON.stringify(value);
    return inOneLine.length <= 60 ? inOneLine : JSON.stringify(value, null, 2);
  }
</script>

{#snippet table(heading: string, fields: object)}
  <CodeBox label="Details">
    <table class="mono">
      <caption><Text text={heading} /></caption>
      <tbody>
        {#each Object.entries(fields) as [name, value] (name)}
          <tr>
            <th scope="row"><Text text={name} /></th>
            <td><Text text={cell(value)} /></td>
          </tr>
        {/each}
      </tbody>
    </table>
  </CodeBox>
{/snippet}

{#if action.kind === "shell"}
  <Command command={action.command} {marked} />
{:else if action.kind === "edit"}
  <Diff title={title(action)} lines={editLines(action, present)} />
{:else if action.kind === "patch"}
  {#each action.files as edit, index (index)}<Diff title={title(edit)} lines={editLines(edit, null)} />{/each}
{:else if action.kind === "tool"}
  {@render table(`${action.app} › ${action.tool}`, Object(action.arguments ?? {}))}
  {#if action.folders?.length}<p class="quiet small wrap-anywhere">
      Its relative paths may start from <Text text={action.folders.map((folder) => short(folder)).join(", ")} />
    </p>{/if}
{:else if action.kind === "read"}
  {@render table(`Read ${short(action.path)}`, {})}
{:else if action.kind === "fetch"}
  {@render table(`Fetch ${action.url}`, {})}
{:else}
  {@render table("Payment", { to: action.host, amount: action.amount })}
{/if}

<style>
  table { width: 100%; border-collapse: collapse; }
  caption { padding: 7px 12px; background: var(--card); text-align: left; overflow-wrap: anywhere; }
  tr { border-top: 1px solid var(--line); }
  th, td { padding: 6px 12px; text-align: left; vertical-align: top; white-space: pre-wrap; overflow-wrap: anywhere; }
  th { width: 150px; color: var(--quiet); font-weight: 400; }

  @media (max-width: 600px) { th { width: 34%; padding-right: 0; } }
</style>
