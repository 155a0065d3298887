<!-- Takes a typed action, and shows what would be decided. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { short } from "../lib/home.svelte";
  import { Task } from "../lib/loading.svelte";
  import type { Action, Decision, Skipped, SkippedRules, Verdict } from "../lib/types";
  import Banner from "./Banner.svelte";
  import DecisionView from "./DecisionView.svelte";
  import Prose from "./Prose.svelte";
  import Segments from "./Segments.svelte";

  interface Props {
    decide: (action: Action) => Promise<Decision>;
    explain: (action: Action) => Promise<SkippedRules>;
    /** The id of the rule that is being edited. */
    rule?: string;
    /** The rules that decide, in words. */
    against: string;
    /** Who an ask would go to. */
    asks?: string;
    /** With none, there is no choice of project. */
    knownProjects?: string[];
    /** When it changes, the result is out of date. */
    revision?: string;
    example?: Action;
  }
  let { decide, explain, rule, against, asks = "you", knownProjects, revision, example }: Props = $props();

  const KINDS: [string, string][] = [["shell", "Command"], ["edit", "File edit"], ["read", "File read"], ["fetch", "Web page"], ["tool", "Tool call"]];
  const results: Record<Verdict, string> = $derived({
    stop: "Handrail would stop it.",
    ask: `Handrail would ask ${asks}.`,
    nudge: "It would run, with a nudge.",
    allow: "It would run.",
  });
  const checking = new Task();
  let typed = $state(untrack(() => start(example)));
  let result = $state.raw<{ of: string; decision: Decision; skipped: Skipped[] }>();

  const asked = $derived(JSON.stringify([typed, revision]));
  const projects = $derived([...new Set([...(knownProjects ?? []), typed.cwd])].filter(Boolean));

  function start(action?: Action) {
    const blank = { kind: "shell", command: "", path: "", content: "", url: "", app: "", tool: "", json: "" };
    const given = action?.kind === "patch" ? { ...action.files[0], kind: "edit" } : action?.kind === "payment" ? {} : action;
    return { ...blank, ...given, cwd: action?.cwd ?? "", json: action?.kind === "tool" ? JSON.stringify(action.arguments) : "" };
  }

  function toolArguments() {
    try {
      return JSON.parse(typed.json.trim() || "{}");
    } catch {
      throw new Error("The arguments are not JSON. Write them like {\"amount\": 250, \"method\": \"cash\"}.");
    }
  }

  function action(): Action {
    const { kind, command, path, content, url, tool } = typed;
    if (kind === "shell") return { kind, command };
    if (kind === "edit") return { kind, path, content: content ?? "" };
    if (kind === "read") return { kind, path };
    if (kind === "fetch") return { kind, url: url.includes("://") ? url : `https://${url}` };
    return { kind: "tool", app: typed.app, tool, arguments: toolArguments() };
  }

  function check(event: SubmitEvent) {
    event.preventDefault();
    result = undefined;
    checking.run(async () => {
      const [of, tried] = [asked, { ...action(), cwd: typed.cwd || null }];
      const [decision, { rules }] = await Promise.all([decide(tried), explain(tried)]);
      const named = [decision.findings, decision.learning, decision.paused, decision.monitored].flatMap((findings) => findings ?? []);
      result = { of, decision, skipped: rules.filter((it) => !named.some(({ map, rule }) => map === it.map && rule === it.rule)) };
    });
  }

  const reveal = (element: HTMLElement) => element.scrollIntoView({ block: "nearest" });
</script>

{#snippet line(label: string, key: "command" | "path" | "url" | "app" | "tool", placeholder: string)}
  <input type="text" class="grow mono" required aria-label={label} {placeholder} spellcheck="false" autocapitalize="off" bind:value={typed[key]} />
{/snippet}

{#snippet reasons(skipped: Skipped[])}
  {const edited = $derived(skipped.find((it) => it.rule === rule))}
  {const others = $derived(skipped.filter((it) => it !== edited))}
  {#if edited}<p class="wrap-anywhere"><strong>This rule did not apply.</strong> <Prose text={edited.why} /></p>{/if}
  {#if others.length > 0}
    <details open={rule === undefined && others.length <= 3}>
      <summary class="small">
        Why {others.length === 1 ? "one" : others.length}{rule === undefined ? "" : " other"} {others.length === 1 ? "rule" : "rules"} did not apply
      </summary>
      {#each others as { text, why }, index (index)}
        <p class="wrap-anywhere skipped"><Prose {text} /><br /><span class="quiet small"><Prose text={why} /></span></p>
      {/each}
    </details>
  {/if}
{/snippet}

<form class="card padded stack" aria-label="Try it" onsubmit={check}>
  <div class="row wrap">
    <Segments label="Kind of action to try" options={KINDS} bind:value={typed.kind} />
    {#if knownProjects}
      <span class="grow"></span>
      <select aria-label="Project" bind:value={typed.cwd}>
        <option value="">In any project</option>
        {#each projects as project (project)}<option value={project}>In {short(project)}</option>{/each}
      </select>
    {/if}
  </div>
  <div class="row">
    {#if typed.kind === "shell"}
      {@render line("Command to try", "command", "Type a command")}
    {:else if typed.kind === "fetch"}
      {@render line("Address to try", "url", "Type a web address")}
    {:else if typed.kind === "tool"}
      {@render line("Server to try", "app", "Server")}{@render line("Tool to try", "tool", "Tool")}
    {:else}
      {@render line("File to try", "path", "Type a file’s path")}
    {/if}
    <button disabled={checking.busy}>Check</button>
  </div>
  {#if typed.kind === "edit"}
    <textarea class="mono" rows="3" aria-label="New text" placeholder="The file’s new text" spellcheck="false" bind:value={typed.content}></textarea>
  {:else if typed.kind === "tool"}
    <textarea
      class="mono"
      rows="3"
      aria-label="Arguments"
      placeholder={"Arguments, such as {\"amount\": 250}"}
      spellcheck="false"
      bind:value={typed.json}
    ></textarea>
  {/if}
  <Banner text={checking.error} />
  <div aria-live="polite">
    {#if result?.of === asked}
      <div class="stack result" {@attach reveal}>
        <h2>{results[result.decision.verdict]}</h2>
        <DecisionView decision={result.decision} />
        {@render reasons(result.skipped)}
      </div>
    {:else}
      <p class="quiet small">Checked against {against}. Nothing is run, and nothing is added to your activity.</p>
    {/if}
  </div>
</form>

<style>
  select { max-width: 220px; }
  .skipped { margin-top: 8px; }
  .result { padding-top: 12px; border-top: 1px solid var(--line); }
</style>
