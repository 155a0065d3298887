<!-- An ask and the buttons that answer it, in the window and on the team's pages. -->
<script lang="ts">
  import { onMount, type Snippet } from "svelte";

  import { Task } from "../lib/loading.svelte";
  import { Steady } from "../lib/steady.svelte";
  import { toast } from "../lib/toast.svelte";
  import type { Action, Finding } from "../lib/types";
  import { commandsThatMatter } from "../lib/words";
  import ActionView from "./ActionView.svelte";
  import Banner from "./Banner.svelte";
  import FindingView from "./FindingView.svelte";
  import Text from "./Text.svelte";

  interface Props {
    ask: { action: Action; findings: Finding[]; state: string; present?: string | null };
    title: string;
    href?: string;
    /** Where the action would run. */
    place: string;
    tags: Snippet;
    /** What follows the findings. */
    children: Snippet;
    /** Without it, the card has no buttons. */
    answer?: (approve: boolean, reason: string) => Promise<unknown>;
    /** The approving button's words while the ask is open. With `null` it cannot be approved. */
    approval?: string | null;
    /** Nobody will be told of a denial, so it only takes the card away. */
    isDismissal?: boolean;
    /** Without it, the card has no "This was wrong". */
    onwrong?: () => void;
    /** More buttons, which are disabled whenever the others are. */
    more?: Snippet<[disabled: boolean]>;
  }

  let { ask, title, href, place, tags, children, answer, approval = "Approve once", isDismissal, onwrong, more }: Props = $props();

  const answering = new Task();
  const steady = new Steady();
  const isOpen = $derived(ask.state === "open");
  const disabled = $derived(answering.busy || !steady.isSteady);
  let reason = $state("");

  // What was said of an earlier ask must not be read as being about this one, or lie over its buttons.
  onMount(() => {
    if (answer) toast.say("");
  });

  const give = (approve: boolean) => answering.run(async () => answer?.(approve, reason.trim()));
</script>

<article class="card" aria-label={title}>
  <div class="stack padded">
    <header>
      <div class="row top">
        <h2 class="grow wrap-anywhere">{#if href}<a {href}><Text text={title} /></a>{:else}<Text text={title} />{/if}</h2>
        {@render tags()}
      </div>
      <p class="quiet small wrap-anywhere"><Text text={place} /></p>
    </header>
    <ActionView action={ask.action} present={ask.present} marked={commandsThatMatter(ask.findings)} />
    {#each ask.findings as finding, index (index)}<FindingView {finding} isUnderTitle={index === 0} />{/each}
    {@render children()}
    <Banner text={answering.error} />
  </div>
  {#if answer}
    <footer class="row wrap" {@attach steady.watch(() => isOpen)}>
      {#if onwrong}<button class="wrong" onclick={onwrong}>This was wrong</button>{/if}
      {#if !isDismissal}
        <form class="row grow" onsubmit={(event) => (event.preventDefault(), give(false))}>
          <input type="text" class="grow" aria-label="Reason for denying" placeholder="Reason, if you deny (optional)" maxlength="500" bind:value={reason} />
        </form>
      {/if}
      <button {disabled} onclick={(click) => steady.meant(click) && give(false)}>{isDismissal ? "Dismiss" : "Deny"}</button>
      {#if approval}
        <button class="primary" {disabled} onclick={(click) => steady.meant(click) && give(true)}>{isOpen ? approval : "Allow one retry"}</button>
      {/if}
      {@render more?.(disabled)}
    </footer>
  {/if}
</article>

<style>
  h2 a { color: inherit; text-decoration: none; }
  h2 a:hover { text-decoration: underline; }
  footer { justify-content: flex-end; padding: 12px 16px; border-top: 1px solid var(--line); }
  .wrong { margin-right: auto; }

  @media (max-width: 759px) {
    footer button.wrong { order: 1; flex-basis: 100%; margin: 0; }
    footer { gap: 10px; }
    footer form { flex-basis: 100%; }
    footer button { flex: 1; min-height: 48px; }
  }
</style>
