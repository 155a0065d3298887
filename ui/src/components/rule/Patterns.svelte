<!-- A list of patterns, any of which matches. -->
<script lang="ts">
  import Text from "../Text.svelte";
  import Remove from "./Remove.svelte";

  interface Props {
    name: string;
    example: string;
    known?: string[];
    /** No sign in it has a meaning. */
    isLiteral: boolean;
    list: string[];
  }
  let { name, example, known = [], isLiteral, list = $bindable() }: Props = $props();

  const MOST_OFFERED = 6;
  const id = $props.id();
  const label = (index: number) => (index === 0 ? name : `${name} ${index + 1}`);
  const inputs: (HTMLElement | null)[] = $state([]);

  function pick(value: string) {
    list[list.length - 1] = value;
    inputs[list.length - 1]?.focus();
  }
</script>

{#each list as pattern, index (index)}
  {const isException = $derived(pattern.startsWith("!") && !isLiteral)}
  {#if index > 0 || isException}<span class="quiet">{!isException ? "or" : index > 0 ? "except" : "anything except"}</span>{/if}
  <span class="row pattern">
    <input
      type="text"
      class="mono"
      style:width="{Math.max((pattern || example).length, 8) + (known.length > 0 ? 8 : 4)}ch"
      aria-label="{label(index)}{isException ? ', an exception' : ''}"
      title={isLiteral ? "The exact text. {emoji} stands for any emoji." : "* stands for anything. Begin with ! for an exception."}
      placeholder={example}
      list={known.length > 0 ? id : undefined}
      spellcheck="false"
      autocapitalize="off"
      bind:this={inputs[index]}
      bind:value={() => (isException ? pattern.slice(1) : pattern), (typed) => (list[index] = isException ? `!${typed.replace(/^!/, "")}` : typed)}
    />
    <Remove label={label(index).toLowerCase()} onclick={() => list.splice(index, 1)} />
  </span>
{/each}
{#if known.length > 0}<datalist {id}>{#each known as value (value)}<option {value}></option>{/each}</datalist>{/if}
{#if list.at(-1) === ""}
  {#each known.filter((value) => !list.includes(value)).slice(0, MOST_OFFERED) as value (value)}
    <button class="pill mono" onclick={() => pick(value)}><Text text={value} /></button>
  {/each}
{/if}

<style>
  .pattern { max-width: 100%; gap: 0; }
</style>
