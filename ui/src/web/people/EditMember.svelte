<script lang="ts">
  import { untrack } from "svelte";

  import Confirm from "../../components/Confirm.svelte";
  import FormDialog from "../../components/FormDialog.svelte";
  import type { Member } from "../../lib/types";
  import { live } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import RoleAndTitles from "./RoleAndTitles.svelte";

  let { member, unclaimed, onclose }: { member: Member; unclaimed: string[]; onclose: () => void } = $props();

  const change = $state(untrack(() => ({ role: member.role, titles: member.titles })));
  let isRemoving = $state(false);

  const refresh = () => live.refresh("people");
</script>

{#if isRemoving}
  <Confirm
    title="Remove {member.name}?"
    text="{member.email} loses access to this workspace at once. Their personal keys are revoked, which signs their machines out."
    yes="Remove"
    onyes={() => server.removeMember(member.id).then(refresh)}
    {onclose}
  />
{:else}
  <FormDialog narrow title={member.name} onsave={() => server.changeMember(member.id, change).then(refresh)} {onclose}>
    <RoleAndTitles bind:role={change.role} bind:titles={change.titles} {unclaimed} />
    <div><button type="button" class="danger" onclick={() => (isRemoving = true)}>Remove from workspace</button></div>
  </FormDialog>
{/if}
