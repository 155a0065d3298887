<!-- In place of the open asks when there are none. Until a workspace is in use, it tells its admin what comes next. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Empty from "../../components/Empty.svelte";
  import Icon from "../../components/Icon.svelte";
  import { follow } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import { loginCommand } from "../lib/words";
  import Copy from "../parts/Copy.svelte";

  /** Other asks follow below. */
  let { isBrief }: { isBrief: boolean } = $props();

  const progress = follow(["rules", "people"], async () => {
    if (isBrief || !session.isAdmin) return { rules: true, people: true, machine: true };
    const [{ maps }, { members, invitations }, { keys }] = await Promise.all([server.maps(), server.members(), server.keys()]);
    return { rules: maps.some((map) => map.live), people: members.length + invitations.length > 1, machine: keys.length > 0 };
  });
</script>

{#snippet step(number: number, isDone: boolean, title: string, text: string, next: Snippet)}
  <li class="row top">
    <span class={["number", { isDone }]}>{#if isDone}<Icon name="check" size={15} /><span class="for-readers">Done:</span>{:else}{number}{/if}</span>
    <div class="grow stack tight">
      <h3 class={{ quiet: isDone }}>{title}</h3>
      {#if !isDone}<p class="quiet">{text}</p><div>{@render next()}</div>{/if}
    </div>
  </li>
{/snippet}
{#snippet addMap()}<a class="button primary" href="/new-map">Add a map</a>{/snippet}
{#snippet invite()}<a class="button" href="/members">Invite people</a>{/snippet}
{#snippet connect()}<Copy label="Command" text={loginCommand} />{/snippet}

{#if isBrief}
  <p class="row quiet"><Icon name="check" />Nothing is waiting.</p>
{:else if progress.value && !(progress.value.rules && progress.value.machine)}
  {const done = $derived(progress.value)}
  <div>
    <h2>Get your team started</h2>
    <p class="quiet">After these steps, an action that breaks one of your rules waits here for the rule’s owner.</p>
  </div>
  <ol class="card list">
    {@render step(1, done.rules, "Add your first rules", "A map contains the rules for one kind of work. Begin with a starter, or paste one of your own.", addMap)}
    {@render step(2, done.people, "Invite the people who own them", "Each rule names who to ask. Until that person is here, its asks go to the admins.", invite)}
    {@render step(3, done.machine, "Connect a machine", "Sign in from the Handrail app’s settings, or run this where your agents work.", connect)}
  </ol>
{:else if progress.value || progress.error}
  <Empty icon="check" title="Nothing is waiting" text="When an agent needs your approval for one of your rules, it shows up here." />
{/if}

<style>
  ol > li { padding-block: 16px; }
  h3 { line-height: 26px; }
  .number {
    display: grid;
    flex: none;
    place-content: center;
    width: 26px;
    height: 26px;
    border-radius: 50%;
    background: var(--hover);
    font-size: 13px;
    font-weight: 600;
  }
  .isDone { background: var(--accent-wash); color: var(--accent); }
</style>
