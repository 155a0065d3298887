<script lang="ts">
  import Dialog from "../../components/Dialog.svelte";
  import FormDialog from "../../components/FormDialog.svelte";
  import type { Invitation, Invite } from "../../lib/types";
  import { live } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import Copy from "../parts/Copy.svelte";
  import When from "../parts/When.svelte";
  import RoleAndTitles from "./RoleAndTitles.svelte";

  let { unclaimed, onclose }: { unclaimed: string[]; onclose: () => void } = $props();

  const invite = $state<Invite>({ email: "", role: "member", titles: [] });
  let made = $state.raw<Invitation>();

  async function save() {
    made = await server.invite(invite);
    live.refresh("people");
  }
</script>

{#if made}
  <Dialog narrow title="Send this link" {onclose}>
    <p class="wrap-anywhere">Handrail sends no mail. Pass the link to <strong>{made.email}</strong> yourself: whoever opens it joins under that address.</p>
    <Copy label="Invitation link" text={made.link ?? ""} />
    <p class="hint">It works once, expires <When time={made.expires} />, and is not shown again.</p>
    {#snippet footer()}<button class="primary" onclick={onclose}>Done</button>{/snippet}
  </Dialog>
{:else}
  <FormDialog narrow title="Invite someone" yes="Make link" onsave={save} onclose={() => made || onclose()}>
    <label class="field"><span>Email</span><input type="email" required autocomplete="off" bind:value={invite.email} /></label>
    <RoleAndTitles bind:role={invite.role} bind:titles={invite.titles} {unclaimed} />
  </FormDialog>
{/if}
