<!-- A report on how a rule judged a check. -->
<script lang="ts">
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { Decision, OverrideReport } from "../../lib/types";
  import Banner from "../Banner.svelte";
  import Segments from "../Segments.svelte";

  interface Props {
    decision: Pick<Decision, "findings" | "paused" | "monitored" | "learning">;
    /** Every rule that could have fired, as `map/rule` and its text. Without it, the only claim is that a rule was wrong. */
    rules?: () => Promise<[string, string][]>;
    send: (report: OverrideReport) => Promise<unknown>;
    /** The server suggests changes only to the team's rules. */
    isOnServer?: boolean;
    onclose: () => void;
  }
  let { decision, rules, send, isOnServer = false, onclose }: Props = $props();

  type Claim = "wrong" | "missed" | "right";
  const CLAIMS: [Claim, string][] = [["wrong", "It was wrong"], ["missed", "A rule missed it"], ["right", "It was right"]];
  const all = new Loaded<[string, string][]>();
  const sending = new Task();
  let picked = $state<string>();
  let reason = $state("");

  const key = ({ map, rule }: Decision["findings"][number]) => `${map}/${rule}`;
  const acting = $derived([...decision.findings, ...(decision.paused ?? []), ...(decision.monitored ?? [])]);
  const fired = $derived([...acting, ...(decision.learning ?? [])]);
  const hasFired = $derived(fired.length > 0);
  let claim = $derived<Claim>(hasFired ? "wrong" : "missed");
  const options = $derived(
    claim === "missed"
      ? (all.value ?? []).filter(([name]) => !acting.some((finding) => key(finding) === name))
      : fired.map((finding): [string, string] => [key(finding), finding.text]),
  );
  const rule = $derived((options.find(([name]) => name === picked) ?? options[0])?.[0]);
  const source = $derived(fired.find((finding) => key(finding) === rule)?.source);
  const whatFollows = $derived.by(() => {
    if (isOnServer && source && source !== "team")
      return "This is not one of the team’s rules, so the report is only recorded, and nobody is offered a change.";
    const sent = isOnServer || (source && source !== "team") ? "" : " A report on a team’s rule sends the whole action to the team.";
    return `A report changes no rule, and runs nothing. You will see here whether it reaches the rule’s owner as an offer.${sent}`;
  });
  $effect(() => void (claim === "missed" && rules && all.load(rules())));

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const wrong = fired.find((finding) => key(finding) === rule)?.response === "nudge" ? "wrong_nudge" : "wrong_stop";
    if (rule) sending.run(() => send({ rule, reason, verdict: claim === "wrong" ? wrong : claim }).then(onclose));
  }
</script>

<form class="card padded stack" aria-label="Report a wrong verdict" onsubmit={submit}>
  {#if hasFired && rules}<Segments label="What the rule did" options={CLAIMS} bind:value={claim} />{/if}
  <label class="field">
    <span>{claim === "missed" ? "The rule that should have fired" : "Rule"}</span>
    <select bind:value={() => rule, (name) => (picked = name)}>
      {#each options as [name, text], index (index)}<option value={name}>{name}: {text}</option>{/each}
    </select>
  </label>
  <label class="field">
    <span>Why was it {claim === "right" ? "right" : "wrong"}?</span>
    <textarea required rows="2" bind:value={reason} {@attach (field) => field.focus()}></textarea>
  </label>
  <p class="quiet small">{whatFollows}</p>
  <Banner text={sending.error ?? all.error} />
  <div class="row buttons">
    <button type="button" onclick={onclose}>Cancel</button>
    <button class="primary" disabled={sending.busy || !rule}>Send report</button>
  </div>
</form>

<style>
  .buttons { justify-content: flex-end; }
</style>
