<!-- Whatever is wrong, or waits for the person. -->
<script lang="ts">
  import Icon, { type IconName } from "../../components/Icon.svelte";
  import Prose from "../../components/Prose.svelte";
  import { app, type Place } from "../../lib/app.svelte";
  import { count, sentence, when } from "../../lib/words";
  import { need } from "../team/link";
  import Section from "./Section.svelte";

  type Item = [tone: "stop" | "ask" | "quiet", icon: IconName, text: string, place: Place];

  const items = $derived.by(() => {
    const { open, missed, reviews, planned, offers } = app.waiting;
    const [standing, teamNeed] = [app.inbox.value?.standing, need(app.inbox.value?.link)];
    const all: (Item | false)[] = [
      open > 0 && ["ask", "bell", `${count(open, "ask is", "asks are")} waiting for your answer.`, "inbox"],
      ...app.trouble.map(({ message, screen }): Item => ["stop", "warning", sentence(app.short(message)), screen]),
      !!teamNeed && ["stop", "warning", teamNeed, "settings"],
      !!app.inbox.error && ["stop", "warning", app.inbox.error, "inbox"],
      missed > 0 && ["ask", "clock", `You missed ${count(missed, "ask")}. Nothing was run.`, "inbox"],
      reviews > 0 && ["ask", "review", `${count(reviews, "edit is", "edits are")} waiting for your review.`, "review"],
      planned > 0 && ["ask", "plan", `${count(planned, "previewed write is", "previewed writes are")} waiting for you.`, "plan"],
      ...(app.documents.value ?? []).map(({ document }): Item => ["ask", "rules", `${app.short(document)} has changed, and your rules have not.`, "inbox"]),
      !!app.documents.error && ["stop", "warning", app.documents.error, "inbox"],
      !!standing?.pause?.until && ["quiet", "info", `You paused Handrail until ${when(standing.pause.until)}.`, "inbox"],
      !!standing?.away && ["quiet", "info", "You are away, so asks on your own rules are refused at once.", "inbox"],
      offers > 0 && ["quiet", "rules", `You have ${count(offers, "suggested change")} to your rules.`, "inbox"],
    ];
    return all.filter((item) => item !== false);
  });
</script>

{#if items.length > 0}
  <Section title="Needs your attention">
    <ul class="card list">
      {#each items as [tone, icon, text, place], index (index)}
        <li>
          <button class="line" onclick={() => (app.place = place)}>
            <span class="row" style:color="var(--{tone})"><Icon name={icon} /></span>
            <span class="grow wrap-anywhere"><Prose {text} /></span>
            <span class="row quiet"><Icon name="next" size={15} /></span>
          </button>
        </li>
      {/each}
    </ul>
  </Section>
{/if}

<style>
  ul { overflow: hidden; }
</style>
