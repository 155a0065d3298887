<script lang="ts">
  import Icon from "../../components/Icon.svelte";
  import Setting from "../../components/Setting.svelte";
  import Text from "../../components/Text.svelte";
  import type { PayeeList, SpendChange } from "../../lib/types";

  interface Props {
    list: PayeeList;
    title: string;
    text: string;
    verb: string;
    payees: string[];
    save: (change: SpendChange) => Promise<boolean>;
  }
  let { list, title, text, verb, payees, save }: Props = $props();

  let typed = $state("");

  async function add(event: SubmitEvent) {
    event.preventDefault();
    if (await save({ change: "list", list, payee: typed, is_on: true })) typed = "";
  }
</script>

<section class="card list" aria-label={title}>
  <Setting as="div" {title} {text}>
    <form class="row" onsubmit={add}>
      <input type="text" aria-label="Host or address to {verb.toLowerCase()}" placeholder="Host or payee address" spellcheck="false" bind:value={typed} />
      <button disabled={!typed.trim()}>{verb}</button>
    </form>
  </Setting>
  {#each new Set(payees) as payee (payee)}
    <div class="row payee">
      <span class="grow mono wrap-anywhere"><Text text={payee} /></span>
      <button class="plain" aria-label="Remove {payee}" onclick={() => save({ change: "list", list, payee, is_on: false })}>
        <Icon name="close" size={15} />
      </button>
    </div>
  {/each}
</section>

<style>
  input { width: 220px; }
  button:not(.plain) { width: 62px; }
  .list > .payee { padding-block: 4px; }
</style>
