<!-- One rule: its sentence, its parts, and what it would do. The map's text is the other tab. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Banner from "../Banner.svelte";
  import Mark from "../Mark.svelte";
  import Prose from "../Prose.svelte";
  import Segments from "../Segments.svelte";
  import type { Editor } from "./editor.svelte";
  import Examples from "./Examples.svelte";
  import Extras from "./Extras.svelte";
  import Outcome from "./Outcome.svelte";
  import Part from "./Part.svelte";
  import { hasParts } from "./parts";
  import Parts from "./Parts.svelte";
  import Remove from "./Remove.svelte";
  import Replay from "./Replay.svelte";

  interface Props {
    editor: Editor;
    /** Who can answer a team's rule. With none, the person answers. */
    owners?: string[];
    /** What a judged rule lacks, if there is no judge. */
    noJudge?: string;
    /** Stands beside the tabs. */
    place?: Snippet;
  }
  let { editor, owners, noJudge, place }: Props = $props();

  const hint = $props.id();
  const { draft, preview } = $derived(editor);
  const form = $derived(draft.showsText ? undefined : draft.form);
  /** A rule that has only just been begun has no faults yet, and no examples. */
  const isBegun = $derived(!form || hasParts(form));
  const shown = $derived(isBegun && !preview.error ? preview.value : undefined);
  const reading = $derived.by(() => {
    if (editor.hasOtherReading) return "The parts below are not what this sentence says.";
    if (editor.read?.forms.length) return "Handrail understood it as the parts below. Change any that is not right.";
    if (editor.read && form?.text.trim() && !hasParts(form)) return "Handrail could not tell which actions this is about. Pick the parts below.";
    return "One sentence, for you and for the agent.";
  });

  let tab = $derived(draft.showsText);
  async function show(asText: boolean) {
    tab = asText;
    await (asText ? editor.showText() : editor.showParts());
    tab = draft.showsText;
  }
</script>

{#if draft.form || draft.id !== undefined}
  <div class="row wrap">
    <Segments label="Edit as" options={[[false, "Parts"], [true, "Text"]]} bind:value={() => tab, show} />
    <span class="grow"></span>
    {@render place?.()}
  </div>
{/if}
<Banner tone="info" text={editor.problem} />

{#if form}
  <div class="stack tight">
    <input
      type="text"
      class="sentence"
      aria-label="What the rule says"
      aria-describedby={hint}
      placeholder={owners ? "A refund above 200 needs my approval" : "Use pnpm, not npm"}
      bind:value={() => form.text, (sentence) => editor.typeSentence(form, sentence)}
      {@attach (input) => input.focus({ preventScroll: true })}
    />
    <div class="row reading small">
      <span id={hint} class="quiet" role="status">{reading}</span>
      {#if editor.hasOtherReading}<button class="plain" onclick={() => editor.useReading()}>Take them from the sentence</button>{/if}
    </div>
  </div>
  <section class="card list" aria-label="Parts">
    <Parts
      bind:form={() => form, (changed) => (draft.form = changed)}
      tools={editor.tools.value?.tools ?? []}
      covered={shown?.rule?.tools}
      fields={preview.value?.fields ?? []}
    />
    {#each shown?.others ?? [] as reach, index (index)}
      <Part lead="Also">
        <Mark verdict={draft.others?.[index]?.response ?? form.response} size={15} />
        <span class="grow wrap-anywhere">a rule of its own for <Prose text={reach} /></span>
        <Remove label="the other rule {index + 1}" onclick={() => draft.others?.splice(index, 1)} />
      </Part>
    {/each}
    <Outcome bind:form={() => form, (changed) => (draft.form = changed)} {owners} />
    <Extras bind:form={() => form, (changed) => (draft.form = changed)} {noJudge} hasOwner={!owners} />
  </section>
  {#if isBegun}<Banner tone="info" text={preview.error} />{/if}
{:else}
  {#await import("../MapTextEditor.svelte") then { default: MapTextEditor }}
    <MapTextEditor bind:text={draft.text} rule={draft.id} lint={editor.desk.lint} />
  {:catch}
    <Banner text="The editor could not be loaded. Your text is kept."><button onclick={() => location.reload()}>Reload</button></Banner>
  {/await}
{/if}

{#if shown}
  {#if shown.rule}<Examples rule={shown.rule} />{/if}
  <Replay text={shown.text} replay={editor.desk.replay} />
{/if}

<style>
  input.sentence { min-height: 44px; padding-inline: 14px; border-radius: 10px; font-size: 16px; }
  .reading { min-height: 30px; padding-left: 2px; }
  .reading button { color: var(--accent); }

  @media (max-width: 600px) { .reading { flex-wrap: wrap; } }
</style>
