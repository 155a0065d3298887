// Generated from the Rust types by src-tauri/src/bindings.rs.

/**
 * What never changes while the app runs.
 */
export type About = { version: string, user_home: string, handrail_home: string,
/**
 * By id.
 */
agent_names: { [key in string]: string }, };

export type Action = {
/**
 * The folder that relative paths start from.
 */
cwd?: string | null, } & ({ "kind": "shell", command: string, } | { "kind": "edit" } & FileEdit | { "kind": "patch", files: Array<FileEdit>, } | { "kind": "read", path: string, } | { "kind": "fetch", url: string, } | { "kind": "tool", app: string, tool: string, arguments: JsonValue, annotations?: Annotations | null, } | { "kind": "payment", host: string, amount: string, });

/**
 * All that is given must match.
 */
export type ActivityFilter = {
/**
 * The starts of words in the action or its rules, or a check's whole id.
 */
search: string, agent: string | null, project: string | null,
/**
 * As `map/rule`.
 */
rule: string | null, verdict: Verdict | null, };

export type ActivityPage = {
/**
 * Newest first.
 */
rows: Array<ActivityRow>,
/**
 * Pass it as `before` to get the next page.
 */
next: number | null, };

export type ActivityRow = { id: string, time: string, agent: string, project: string, verdict: Verdict, headline: string, rules: Array<string>, outcome: Outcome | null, };

/**
 * What an MCP server says about its own tool. These are hints from an untrusted party.
 */
export type Annotations = { readOnlyHint?: boolean | null, destructiveHint?: boolean | null, };

/**
 * A person's answer to an ask.
 */
export type Answer = { by: string,
/**
 * Where it was given: `notification`, `tray`, `window` or `terminal`.
 */
via: string, reason?: string | null, };

export type AskState = "open" | "missed";

export type Bar = { allow: number, nudge: number, ask: number, stop: number, };

/**
 * A checked action with all that happened to it afterwards.
 */
export type Check = { id: string, time: string, agent: string, project: string, action: Action,
/**
 * Oldest first.
 */
outcomes: Array<TimedOutcome>, overrides: Array<Override>, verdict: Verdict, read_only: boolean,
/**
 * Every rule that was broken, strictest first.
 */
findings: Array<Finding>,
/**
 * What rules that are still learning would have done. These never change the verdict.
 */
learning?: Array<Finding>,
/**
 * What rules would have done, had Handrail not been paused.
 */
paused?: Array<Finding>, effects?: Array<string>,
/**
 * For a tool call: how much harm it could do.
 */
risk?: Risk | null,
/**
 * For a tool call: what it does, in one line, such as "deletes notes/a.txt".
 */
effect?: string | null,
/**
 * For a tool call whose arguments showed it to be a write: how.
 */
reason?: string | null,
/**
 * The maps that govern this write but found none of their fields in it.
 */
unmapped?: Array<string>,
/**
 * Why some rules could not be checked, such as a map that does not parse.
 */
errors?: Array<string>,
/**
 * Faults that left the check whole, such as a broken map whose last good copy was used.
 */
warnings?: Array<string>, };

export type CheckDetail = { check: Check, can_allow_retry: boolean, };

export type Choice = "approve" | "deny";

export type ClientSurvey = { id: string, name: string,
/**
 * False for a client that was never run against Handrail, and only follows its documentation.
 */
tried: boolean,
/**
 * The user's own hook first, then those of projects. Empty for a client without hooks.
 */
hooks: Array<HookSurvey>, servers: Array<ServerSurvey>, problems: Array<SetupProblem>,
/**
 * In seconds. At 0, an ask goes to the agent's own prompt.
 */
ask_wait: number,
/**
 * The time of its latest check, in RFC 3339.
 */
last_seen: string | null, };

export type Decision = { verdict: Verdict, read_only: boolean,
/**
 * Every rule that was broken, strictest first.
 */
findings: Array<Finding>,
/**
 * What rules that are still learning would have done. These never change the verdict.
 */
learning?: Array<Finding>,
/**
 * What rules would have done, had Handrail not been paused.
 */
paused?: Array<Finding>, effects?: Array<string>,
/**
 * For a tool call: how much harm it could do.
 */
risk?: Risk | null,
/**
 * For a tool call: what it does, in one line, such as "deletes notes/a.txt".
 */
effect?: string | null,
/**
 * For a tool call whose arguments showed it to be a write: how.
 */
reason?: string | null,
/**
 * The maps that govern this write but found none of their fields in it.
 */
unmapped?: Array<string>,
/**
 * Why some rules could not be checked, such as a map that does not parse.
 */
errors?: Array<string>,
/**
 * Faults that left the check whole, such as a broken map whose last good copy was used.
 */
warnings?: Array<string>, };

export type ExportFormat = "csv" | "jsonl";

export type Exported = { file: string, checks: number, };

/**
 * The values that there are to filter by.
 */
export type Facets = { agents: Array<string>, projects: Array<string>, rules: Array<RuleCount>, };

export type FileChange = { file: string,
/**
 * The ids of the clients that read it.
 */
clients: Array<string>, created: boolean, tracked: boolean,
/**
 * One phrase per entry, such as "guard files".
 */
summary: Array<string>,
/**
 * A unified diff, without secrets.
 */
diff: string, };

/**
 * A change to one file, in whichever form the agent gave it.
 */
export type FileEdit = { path: string,
/**
 * The whole new text.
 */
content?: string | null,
/**
 * A unified diff.
 */
diff?: string | null, replace?: Array<Replacement>, delete?: boolean, };

export type Finding = { map: string, map_name: string, rule: string, response: Response, text: string, owner?: string | null, quote?: Quote | null, fix?: string | null, source: Source,
/**
 * The rows of the rule's `each` list that broke it, counted from 1.
 */
rows?: Array<number>,
/**
 * Set when the rule applies but could not be evaluated, with the reason.
 */
cannot_tell?: string | null, };

/**
 * Approves one rule in one project, without asking.
 */
export type Grant = { id: string, source: Source, map: string, rule: string, text: string, project: string, by: string, span: Span, };

export type Health = {
/**
 * Some agent has Handrail's hook or guard.
 */
is_guarding: boolean, trouble: Array<Trouble>, };

export type HookProof = {
/**
 * The client's id.
 */
client: string, name: string, file: string, command: string, milliseconds: number,
/**
 * `None` if the hook refused the test call, as it should.
 */
failure: string | null, };

export type HookSurvey = {
/**
 * What [`super::SetupChoices`] calls it. Clients that share a hook file have the same one.
 */
id: string, file: string, project: string | null,
/**
 * Git tracks the file, so it changes only when the user picks this hook.
 */
tracked: boolean, } & ({ "state": "on" } | { "state": "absent" } | { "state": "drifted", why: string, } | { "state": "switched_off", why: string, } | { "state": "cannot_add", why: string, });

export type Inbox = { asks: Array<InboxAsk>, standing: Standing, };

export type InboxAsk = {
/**
 * The text now in the file that an edit would change, for the diff.
 */
present: string | null, state: AskState,
/**
 * Milliseconds since the Unix epoch.
 */
opened_ms: number, expires_ms: number,
/**
 * The id of the check that raised it.
 */
id: string, agent: string, project: string, action: Action, findings: Array<Finding>,
/**
 * What an approval is bound to.
 */
digest: string,
/**
 * A standing grant for its rules, in its project, would cover it.
 */
can_be_granted: boolean, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type Outcome = { "outcome": "approved" } & Answer | { "outcome": "denied" } & Answer | { "outcome": "no_answer" } | { "outcome": "cancelled" } | { "outcome": "approved_late" } & Answer | { "outcome": "retry", of: string, } | { "outcome": "granted", grants: Array<string>, } | { "outcome": "away" } | { "outcome": "handed_to_agent" } | { "outcome": "no_hub" } | { "outcome": "failed", cause: string, } | { "outcome": "unknown" };

export type Override = { time: string, rule: string, reason: string, };

export type Preferences = { starts_at_login: boolean, keep_days: number, ask_wait: number, fail_closed: boolean, };

/**
 * Where a rule comes from: an expert's words, or a place in a written policy.
 */
export type Quote = { by: string | null, words: string | null, file: string | null, section: string | null, };

export type Replacement = { old: string, new: string, };

export type Response = "nudge" | "ask" | "stop";

export type Risk = "low" | "medium" | "high";

export type RuleCount = { rule: string, hits: number,
/**
 * Since it was last denied.
 */
approvals: number, };

export type Screen = "inbox" | "agents" | "rules" | "settings";

export type ServerSurvey = {
/**
 * What [`super::SetupChoices`] calls it.
 */
id: string, name: string, file: string,
/**
 * `None` for a server that every project has.
 */
project: string | null,
/**
 * Its own command line, without secrets.
 */
command: string | null,
/**
 * The names of the maps that govern it.
 */
maps: Array<string>,
/**
 * Git tracks the file, so it changes only when the user picks this server.
 */
tracked: boolean, disabled: boolean, } & ({ "state": "guarded" } | { "state": "unguarded" } | { "state": "drifted", why: string, } | { "state": "cannot_guard", why: string, });

/**
 * Whatever is not named here stays as it is.
 */
export type SetupChoices = {
/**
 * The ids of the servers to guard or repair.
 */
servers: Array<string>,
/**
 * The ids of the hooks to add or repair.
 */
hooks: Array<string>,
/**
 * The ids of servers and hooks to take Handrail out of.
 */
remove: Array<string>,
/**
 * In seconds, for every agent without a wait of its own.
 */
ask_wait: number | null,
/**
 * By client id. `None` takes the agent's own wait away.
 */
agent_ask_wait: { [key in string]: number | null }, fail_closed: boolean | null, };

export type SetupPlan = { changes: Array<FileChange>,
/**
 * The files that are left alone though something in them was chosen.
 */
problems: Array<SetupProblem>, };

export type SetupProblem = { file: string,
/**
 * A clause about the file, such as "it is read-only".
 */
message: string, };

export type SetupReport = { changes: Array<FileChange>,
/**
 * The files that do not hold what was chosen.
 */
problems: Array<SetupProblem>, sidecar_replaced: boolean,
/**
 * Where the files are kept as they were, if any changed.
 */
backup: string | null,
/**
 * What to restart, a sentence each.
 */
restart: Array<string>, };

export type Source = "builtin" | "user" | "project" | "team";

export type Span = { from: string,
/**
 * `None` for always.
 */
until: string | null, };

export type Standing = { format: number, grants: Array<Grant>, pause: Span | null,
/**
 * Asks are refused at once, and kept for later.
 */
away: boolean,
/**
 * Rules, as `map/rule`, that the person does not want to be offered to soften.
 */
keep_asking: Array<string>, };

export type StandingChange = { "change": "grant", ask: string, minutes: number | null, } | { "change": "revoke", grant: string, } | { "change": "pause", minutes: number, } | { "change": "resume" } | { "change": "away", away: boolean, } | { "change": "keep_asking", rule: string, };

export type Survey = {
/**
 * Those that are installed, or that have a file here.
 */
clients: Array<ClientSurvey>, sidecar: string, sidecar_installed: boolean, ask_wait: number, fail_closed: boolean, can_undo: boolean,
/**
 * Trouble with Handrail's own files.
 */
problems: Array<string>, };

export type TestResult = "answered" | "no_buttons";

export type TimedOutcome = { time: string, } & ({ "outcome": "approved" } & Answer | { "outcome": "denied" } & Answer | { "outcome": "no_answer" } | { "outcome": "cancelled" } | { "outcome": "approved_late" } & Answer | { "outcome": "retry", of: string, } | { "outcome": "granted", grants: Array<string>, } | { "outcome": "away" } | { "outcome": "handed_to_agent" } | { "outcome": "no_hub" } | { "outcome": "failed", cause: string, } | { "outcome": "unknown" });

export type Trouble = { message: string,
/**
 * Where it can be mended.
 */
screen: Screen, };

export type UndoReport = {
/**
 * Empty if there was nothing to undo.
 */
files: Array<UndoneFile>,
/**
 * Where the files are kept as they were before this undo, if any changed.
 */
backup: string | null,
/**
 * What to restart, a sentence each.
 */
restart: Array<string>,
/**
 * Whether a further undo has a setup to take back.
 */
can_undo: boolean, };

export type UndoneFile = { file: string, } & ({ "outcome": "restored" } | { "outcome": "deleted" } | { "outcome": "entries_removed" } | { "outcome": "already_clean" } | { "outcome": "left_alone", why: string, });

/**
 * Ordered from the mildest to the strictest.
 */
export type Verdict = "allow" | "nudge" | "ask" | "stop";
