// What every screen shares, kept up to date by the app's events.
import { invoke, on } from "./api";
import { home, short } from "./home.svelte";
import { Loaded } from "./loading.svelte";
import { offers } from "./offers.svelte";
import { toast } from "./toast.svelte";
import type { About, Check, DocumentChange, Facets, Inbox, Mode, Modes, Reviews, Screen, TestResult, Trouble } from "./types";
import { agentName } from "./words";

export type Place = Screen | "activity" | "home" | "more" | "plan" | "scan" | "spend" | "setup";

class AppState {
  place = $state<Place>();
  about = $state.raw<About>();
  inbox = new Loaded<Inbox>();
  facets = new Loaded<Facets>();
  trouble = $state.raw<Trouble[]>([]);
  isGuarding = $state(true);
  modes = $state.raw<Modes>({ monitor: false, servers: {} });
  /** Where monitor mode is on: "everything", some servers' names, or nothing. */
  monitored = $derived.by(() => {
    const servers = Object.entries(this.modes.servers).filter(([, { settings, flags }]) => settings.monitor || flags.monitor);
    return this.modes.monitor ? "everything" : servers.map(([name]) => name).join(", ");
  });
  /** How many previewed calls have not been run. */
  planned = new Loaded<number>();
  /** Rises whenever the plan or the running guards have changed. */
  planChanges = $state(0);
  reviews = new Loaded<Reviews>();
  /** The imported documents that no longer say what their rules do. */
  documents = new Loaded<DocumentChange[]>();
  /** How much waits for the person in the Inbox. */
  waiting = $derived.by(() => {
    const mine = this.inbox.value?.asks.filter((ask) => !ask.team?.from || ask.team.is_for_me) ?? [];
    const [open, missed] = [mine.filter(({ state }) => state === "open").length, mine.filter(({ state }) => state === "missed").length];
    const [reviews, documents] = [this.reviews.value?.waiting.length ?? 0, this.documents.value?.length ?? 0];
    return { open, missed, reviews, documents, planned: this.planned.value ?? 0, offers: offers.all.length };
  });
  tested = $state<TestResult>();
  indexing = $state(false);
  /** Rises whenever the activity index has taken in new records. */
  indexed = $state(0);
  /** A check that the Rules screen should start a rule from. */
  ruleSeed = $state.raw<Check>();
  /** The id of the staged edit that the Review screen should start with. */
  reviewToShow?: string;
  #syncsWanted = 0;

  async start(): Promise<void> {
    await Promise.all([
      on("hub", () => this.inbox.load(invoke("inbox"))),
      on("journal", () => this.syncActivity()),
      on("health", (health) => ([this.trouble, this.isGuarding, this.modes] = [health.trouble, health.is_guarding, health.modes])),
      on("plan", () => this.planned.load(invoke("plan_waiting")).then(() => this.planChanges++)),
      on("reviews", () => this.loadReviews()),
      on("tested", (result) => (this.tested = result)),
      offers.start(),
      on("show", (screen) => (this.place = screen)),
    ]);
    [this.about] = await Promise.all([invoke("start"), this.inbox.load(invoke("inbox")), this.planned.load(invoke("plan_waiting")), this.loadReviews()]);
    [home.path, home.user] = [this.about.user_home, this.about.user];
    this.place ??= await this.#firstPlace();
    await this.syncActivity();
  }

  async #firstPlace(): Promise<Place> {
    const asked = (["inbox", "review", "sessions", "agents", "rules", "settings"] as const).find((screen) => location.hash === `#${screen}`);
    if (asked || this.inbox.value?.asks.length || offers.all.length) return asked ?? "inbox";
    if (this.reviews.value?.waiting.length) return "inbox";
    const isSetUp = await invoke("agents_survey").then((survey) => survey.can_undo, () => true);
    return isSetUp || localStorage.getItem("setup") === "skipped" ? "home" : "setup";
  }

  async syncActivity(): Promise<void> {
    if (this.#syncsWanted++ > 0) return;
    const sync = async () => {
      // Records may come while a sync runs, and then one more round is due.
      for (; this.#syncsWanted > 0; this.#syncsWanted = Math.min(this.#syncsWanted - 1, 1)) {
        while (await invoke("activity_sync")) this.indexing = true;
      }
    };
    const synced = sync().finally(() => ([this.#syncsWanted, this.indexing] = [0, false]));
    await this.facets.load(synced.then(() => invoke("activity_facets")));
    this.indexed++;
  }

  loadReviews(): Promise<void> {
    return this.reviews.load(invoke("review_list"));
  }

  loadDocuments(): Promise<void> {
    return this.documents.load(invoke("policies_changes"));
  }

  async setMode(server: string | null, mode: Mode, on: boolean): Promise<void> {
    this.modes = await invoke("modes_set", { server, mode, on });
  }

  say(message: string): void {
    toast.say(message);
  }

  agentName = agentName;
  short = short;
}

export const app = new AppState();
