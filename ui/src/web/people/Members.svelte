<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Icon from "../../components/Icon.svelte";
  import Text from "../../components/Text.svelte";
  import type { Invitation, Member } from "../../lib/types";
  import { follow, live } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import { session } from "../lib/session.svelte";
  import { listed, ROLES } from "../lib/words";
  import WebPage from "../parts/WebPage.svelte";
  import When from "../parts/When.svelte";
  import EditMember from "./EditMember.svelte";
  import Invite from "./Invite.svelte";

  const loaded = follow(["people", "rules"], server.members);
  let isInviting = $state(false);
  let editing = $state.raw<Member>();
  let withdrawing = $state.raw<Invitation>();

  const unclaimed = $derived(loaded.value?.unclaimed_owners ?? []);
  const advice = $derived(session.isAdmin ? " Give a member that title, or invite them." : "");
</script>

<WebPage title="Members" {loaded}>
  {#snippet actions()}
    {#if session.isAdmin}<button class="primary" onclick={() => (isInviting = true)}><Icon name="plus" size={15} />Invite</button>{/if}
  {/snippet}

  {#if unclaimed.length > 0}
    <Banner
      tone="info"
      text="No member has the title or email {listed(unclaimed.map((owner) => `“${owner}”`), 'disjunction')}, so the admins get those owners’ asks.{advice}"
    />
  {/if}
  {#if loaded.value}
    <ul class="card list" aria-label="Members">
      {#each loaded.value.members as member (member.id)}
        <li class="row">
          <div class="grow wrap-anywhere">
            <p><strong><Text text={member.name} /></strong> {#if member.id === session.me?.member?.id}<span class="quiet">(you)</span>{/if}</p>
            <p class="quiet small"><Text text={member.email} /></p>
            {#if member.titles.length > 0}
              <p class="row wrap titles">{#each member.titles as title, index (index)}<span class="tag good"><Text text={title} /></span>{/each}</p>
            {/if}
          </div>
          <span class="quiet small numbers">{ROLES[member.role][0]}</span>
          {#if session.isAdmin}<button aria-label="Edit {member.name}" onclick={() => (editing = member)}>Edit</button>{/if}
        </li>
      {/each}
    </ul>
    <p class="hint">A rule’s owner is a title or an email. Its asks go to each member who has it.</p>
    {#if loaded.value.invitations.length > 0}
      <h2>Invited</h2>
      <ul class="card list" aria-label="Invited">
        {#each loaded.value.invitations as invitation (invitation.id)}
          <li class="row">
            <div class="grow wrap-anywhere">
              <p><Text text={invitation.email} /></p>
              <p class="quiet small">{ROLES[invitation.role][0]} · the link expires <When time={invitation.expires} /></p>
            </div>
            <button onclick={() => (withdrawing = invitation)}>Withdraw</button>
          </li>
        {/each}
      </ul>
    {/if}
  {/if}
</WebPage>

{#if isInviting}<Invite {unclaimed} onclose={() => (isInviting = false)} />{/if}
{#if editing}<EditMember member={editing} {unclaimed} onclose={() => (editing = undefined)} />{/if}
{#if withdrawing}
  {const { id, email } = $derived(withdrawing)}
  <Confirm
    title="Withdraw this invitation?"
    text="The link for {email} stops working."
    yes="Withdraw"
    onyes={() => server.withdraw(id).then(() => live.refresh("people"))}
    onclose={() => (withdrawing = undefined)}
  />
{/if}

<style>
  .titles { gap: 4px; margin-top: 4px; }
  .titles .tag { flex: 0 1 auto; border-radius: 10px; white-space: normal; }
</style>
