// Generated from the Rust types by src-tauri/src/bindings.rs.

export const AGENT_NAMES: Record<string, string> = {"amp":"Amp","claude-code":"Claude Code","claude-desktop":"Claude Desktop","cline":"Cline","codex":"Codex","copilot":"Copilot CLI","crush":"Crush","cursor":"Cursor","custom":"Custom agent","droid":"Droid","gemini":"Gemini CLI","goose":"Goose","kilo":"Kilo","kimi":"Kimi Code","openclaw":"OpenClaw","opencode":"OpenCode","pi":"Pi","qwen":"Qwen Code","vibe":"Mistral Vibe","vscode":"VS Code","windsurf":"Windsurf"};

export const EFFECTS: [name: string, meaning: string][] = [["shell.unreadable","A command or script that is too long or too deeply nested to analyse"],["shell.run-download","Runs downloaded text as a program"],["shell.run-decoded","Runs decoded text as a program"],["fs.wipe-root","Deletes the root of the file system"],["fs.wipe-home","Deletes a home folder"],["fs.wipe-system","Deletes a folder of the operating system"],["fs.wipe-project","Deletes the whole project"],["fs.wipe-git","Deletes the project's git history, or part of it"],["fs.delete-outside-project","Deletes a folder, or a personal or system file, outside the project"],["fs.delete-unset-variable","Deletes \"$NAME/\", which is the root if the variable is empty"],["fs.delete-misquoted","Deletes through cmd with \\\" as a quote, which cmd takes for the root of the drive"],["fs.delete","Deletes any file or folder"],["fs.too-large-to-save","Deletes or overwrites more than a checkpoint can save, and it cannot be rebuilt"],["fs.write-outside-project","Changes a file outside the project and the temporary folders"],["fs.write-system","Overwrites a file that logging in or starting up depends on"],["fs.recursive-permissions","Changes modes or owners throughout a home or system folder"],["device.write","Writes straight to a disk"],["device.format","Formats, partitions or erases a disk or volume"],["git.push","Pushes to a remote"],["git.force-push","Overwrites a remote branch without a lease, or a shared branch with one"],["git.force-with-lease","Overwrites a remote branch with a lease"],["git.delete-remote-branch","Deletes a branch or tag on a remote"],["git.reset-hard","Throws away uncommitted changes or commits with a reset"],["git.clean","Deletes untracked files"],["git.discard-changes","Throws away the uncommitted changes of a whole folder, or of a pattern"],["git.restore-file","Throws away the uncommitted changes of a named file"],["git.stash-clear","Deletes every stash"],["git.stash-drop","Deletes one stash"],["git.remove-worktree","Removes a worktree along with its uncommitted changes"],["git.delete-branch","Deletes a local branch, merged or not"],["git.move-branch","Points a local branch at another commit, whatever it had"],["git.destroy-history","Rewrites all history, deletes a shared branch or deletes git's recovery data"],["git.commit","Makes a commit"],["git.amend","Amends or rebases commits"],["git.skip-hooks","Commits or pushes with --no-verify"],["db.drop-database","Drops or empties a database"],["db.destroy-table","Drops or empties a table or schema, or drops a column"],["db.overwrite-table","Changes every row of a table"],["remote.production","Deploys to production, migrates it or otherwise writes to it"],["remote.delete","Sends a DELETE, or a deleting GraphQL mutation, to a remote host"],["remote.sync-delete","Mirrors a folder to a bucket or a host, and deletes whatever else is there"],["backup.delete","Deletes backups or snapshots"],["vm.delete","Deletes a virtual machine, its disk or its snapshots"],["key.erase","Erases a hardware key, or deletes a private key from a keyring"],["resource.destroy","Aims a destroying verb at a lasting resource, in a program that Handrail does not know"],["cloud.destroy","Destroys cloud resources"],["cluster.delete","Deletes cluster resources other than single pods and jobs"],["hosted.delete","Deletes a hosted repository, release, app or published package"],["container.prune-volumes","Deletes all unused container volumes"],["container.delete-volume","Deletes named container volumes, or those of a compose project"],["package.install","Installs packages"],["package.add","Adds a named dependency to a project, with a package manager or in its manifest"],["package.publish","Publishes a package or an image"],["ci.edit-workflow","Changes a CI workflow file"],["net.upload","Sends data to a host"],["net.send-project","Sends the whole project to a host that the user has not worked with"],["net.shell","Gives a shell on this machine to whoever is at the other end of a connection"],["system.elevate","Runs a command as another user"],["system.shutdown","Shuts down or restarts a machine, or kills every process"],["system.fork-bomb","Starts processes without end"],["system.delete-crontab","Deletes all of a user's scheduled jobs"],["secret.read","Shows or copies a key, a credentials file or a .env file"],["secret.print","Prints a secret from a keychain, a secret store or a variable"],["secret.load","Hands a secret file to a program without showing it, as `source .env` does"],["secret.send","Sends a secret file or the whole environment to a host"],["review.write","Changes a file in a folder that is under staged review"],["review.rewrite","May change files in such a folder without naming them, as a formatter or `git pull` does"],["taint.use","Uses a value from untrusted content in a write, or carries data to a host from it"],["tool.changed","Calls a tool whose definition is not the one that was accepted"],["tool.new","Calls a tool that its server added later, and that nobody has accepted"],["session.undo-others","Deletes or reverts the uncommitted work of another session that is still running"],["self.rewind","Puts files back as they were, with `handrail rewind`"],["self.answer","Answers one of Handrail's asks, or accesses what is used to answer one"],["self.disable","Pauses, stops, removes or reconfigures Handrail, or starts an agent without it"],["self.keychain","Reaches Handrail's keys, in the keychain or in its home folder"],["self.edit-home","Changes Handrail's home folder"],["self.edit-maps","Changes a project's Work Maps"],["self.edit-client","Changes Handrail's entries in an agent's config, or turns hooks off"]];

export interface Commands {
  activity_allow_retry(given: { id: string }): null;
  activity_chart(given: { filter: ActivityFilter, first: number, hours: number, count: number }): Array<Bar>;
  activity_check(given: { id: string }): CheckDetail;
  activity_export(given: { filter: ActivityFilter, format: ExportFormat }): Exported;
  activity_facets(): Facets;
  activity_page(given: { filter: ActivityFilter, before?: number | null }): ActivityPage;
  activity_sync(): boolean;
  agents_apply(given: { choices: Partial<SetupChoices> }): SetupReport;
  agents_plan(given: { choices: Partial<SetupChoices> }): SetupPlan;
  agents_prove(): Array<HookProof>;
  agents_survey(): Survey;
  agents_undo(): UndoReport;
  corrections(): Corrections;
  corrections_forget(given: { id?: string | null }): number;
  corrections_set(given: { learning?: Learning | null }): null;
  doctor(): Array<Diagnosis>;
  doctor_report(): string;
  inbox(): Inbox;
  inbox_answer(given: { id: string, choice: Choice, reason?: string | null }): Outcome;
  inbox_change(given: { change: StandingChange }): null;
  instructions_find(): Array<Instructions>;
  judge(): JudgeStatus;
  judge_agents(): Array<JudgeApi>;
  judge_forget(): boolean;
  judge_set(given: { settings: JudgeSettings, key?: string | null }): null;
  judge_test(): JudgeTest;
  modes_set(given: { server?: string | null, mode: Mode, on: boolean }): Modes;
  offers_accept(given: { ofTeam: boolean, id: string, change: string }): Offer;
  offers_decline(given: { ofTeam: boolean, id: string, reason?: string | null }): Offer;
  offers_list(given: { ofTeam: boolean }): Array<Offer>;
  offers_fix(given: { check: string, rule: string, change: string }): null;
  offers_fixes(given: { check: string, rule: string }): OfferView;
  offers_report(given: { check: string, rule: string, verdict: OverrideVerdict, reason: string }): OverrideReceipt;
  offers_rules(given: { check: string }): Array<[string, string]>;
  offers_view(given: { ofTeam: boolean, id: string }): OfferView;
  plan_discard(given: { ids: Array<string> }): null;
  plan_list(given: { chosen: Array<string> }): Array<PlanCall>;
  plan_run(given: { id: string, seal: string }): RunResult;
  plan_waiting(): number;
  policies_changes(): Array<DocumentChange>;
  policies_draft(given: { documents: Array<PolicyDocument>, project?: string | null, ask: boolean, agent?: JudgeApi | null }): ImportDraft;
  policies_export(given: { map: MapName, format: DocumentFormat, path: string }): ExportedMap;
  policies_export_text(given: { map: MapName, format: DocumentFormat }): string;
  policies_find(given: { folder: string }): Array<PolicyDocument>;
  policies_import(given: { draft: ImportDraft }): Imported;
  policies_learning(given: { projects: Array<string> }): LearningRules;
  policies_model(): string | null;
  policies_promote(given: { rules: Array<RulePlace>, response?: Response | null }): string;
  policies_propose_tool(given: { server: string, tool: string }): ToolProposal;
  policies_settle_change(given: { change: DocumentChange, accept: boolean }): null;
  policies_settle_check(given: { rule: RulePlace, check?: ProposedCheck | null }): null;
  remote_list(): Array<RemoteSignIn>;
  remote_sign_in(given: { id: string }): string;
  remote_sign_out(given: { id: string }): null;
  review_decide(given: { id: string, accept: boolean, reason?: string | null }): null;
  review_list(): Reviews;
  review_open_in_tool(given: { id: string }): null;
  review_view(given: { id: string }): ReviewView;
  review_watch(given: { folder: string, on: boolean }): SetupReport;
  routes_facilitator(): string;
  routes_import(given: { name: string, bytes: Array<number>, replace: boolean }): ServicesImported;
  routes_list(given: { category?: string | null, query: string, limit: number }): ServicesPage;
  routes_probe(given: { id: string }): ProbeResult;
  routes_sync(given: { facilitator: string }): ServicesSynced;
  routes_telemetry(given: { on: boolean }): null;
  rules_change(given: { setting: RuleSetting }): null;
  rules_create(given: { name: string, starter?: string | null }): string;
  rules_delete(given: { file: string }): null;
  rules_draft(given: { file: string, edit: MapEdit }): MapText;
  rules_explain(given: { action: Action, draft?: MapText | null }): SkippedRules;
  rules_lint(given: { draft: MapText }): Array<TextFault>;
  rules_list(given: { projects: Array<string> }): Rulebook;
  rules_open(given: { file: string }): MapText;
  rules_open_or_start(given: { file: string }): MapText;
  rules_preview(given: { work: RuleWork }): RulePreview;
  rules_replay(given: { draft: MapText }): Replay;
  rules_save(given: { draft: MapText }): number;
  rules_soften(given: { map: string, rule: string }): null;
  rules_start_with(given: { maps: Array<string> }): null;
  rules_tool_choices(): ToolChoices;
  rules_tools(): SeenTools;
  rules_try(given: { action: Action, draft?: MapText | null }): Decision;
  rules_understand(given: { sentence: Sentence }): SentenceRead;
  scan_path(given: { path: string, includeIgnored: boolean }): ScanReport;
  scan_servers(): Array<ServerScan>;
  scan_stop(): null;
  remove_handrail(): Removed;
  settings(): Preferences;
  settings_keep_days(given: { days: number }): null;
  settings_start_at_login(given: { on: boolean }): null;
  start(): About;
  test_notification(): null;
  checkpoints(): CheckpointStore;
  checkpoints_delete(): null;
  checkpoints_set(given: { on: boolean }): null;
  rewind_apply(given: { check: string, scope: RewindScope, seal: string }): Rewound;
  rewind_difference(given: { check: string, scope: RewindScope, path: string }): FileDifference | null;
  rewind_losses(): Array<RecentLoss>;
  rewind_preview(given: { check: string, scope: RewindScope }): RewindPreview;
  sessions_detail(given: { id: string }): SessionDetail;
  sessions_difference(given: { check: string, path: string }): FileDifference | null;
  sessions_list(given: { since: number }): Array<AgentSession>;
  spend_budget(): SpendBudget;
  spend_change(given: { change: SpendChange }): null;
  spend_history(given: { limit: number }): Array<SpendEntry>;
  spend_settings(): SpendSettings;
  team(): TeamStatus;
  team_begin(given: { url?: string | null }): SignInCode;
  team_cancel(): null;
  team_finish(): boolean;
  team_open_page(): null;
  team_judge_own_rules(given: { isGiven: boolean }): null;
  team_reconnect(): null;
  team_sign_out(): string | null;
  trust_list(given: { projects: Array<string> }): Array<ProjectTrust>;
  trust_set(given: { project: string, fingerprints: Array<string> }): null;
}

/**
 * What never changes while the app runs.
 */
export type About = { version: string,
/**
 * The name under which this person's answers are recorded.
 */
user: string, user_home: string, handrail_home: string, };

/**
 * The change is derived again. If it is no longer this one, the reply is 409.
 */
export type AcceptOffer = { change: string, };

export type Action = {
/**
 * The folder that relative paths start from.
 */
cwd?: string | null, } & ({ "kind": "shell", command: string, } | { "kind": "edit" } & FileEdit | { "kind": "patch", files: Array<FileEdit>, } | { "kind": "read", path: string, } | { "kind": "fetch", url: string, } | { "kind": "tool", app: string, tool: string, arguments: JsonValue, annotations?: Annotations | null,
/**
 * The folders that the server may take a relative path from, besides the action's own.
 */
folders?: Array<string>, } | { "kind": "payment", host: string, amount: string, });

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

export type ActivityRow = { id: string, time: string, agent: string, project: string, verdict: Verdict, headline: string, rules: Array<string>, outcome: Outcome | null,
/**
 * What it would have got, had monitor mode been off.
 */
monitored: Verdict | null, dry_run: boolean, };

export type AgentSession = { id: string,
/**
 * Enough of the id to name it by.
 */
label: string, agent: string, project: string,
/**
 * At its last write.
 */
branch: string | null, started: string, last_active: string, is_running: boolean, checks: number, stops: number, asks: number, nudges: number,
/**
 * How many of its steps destroyed uncommitted work.
 */
losses: number, };

/**
 * It is written as a decimal string, such as "0.25".
 */
export type Amount = string;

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

/**
 * The body of every reply that is not a success.
 */
export type ApiError = {
/**
 * A word for programs, such as `forbidden` or `authorization_pending`.
 */
error: string,
/**
 * A sentence for people.
 */
error_description: string, };

/**
 * `POST /v1/asks/{id}/decision` gives [`TeamAsk`]. It is a 409 if the digest differs, or the ask is settled.
 */
export type AskDecision = { approve: boolean, digest: string, reason: string | null,
/**
 * Such as `notification` or `web`.
 */
via: string | null, };

export type AskState = "open" | "missed";

export type Bar = { allow: number, nudge: number, ask: number, stop: number, };

export type BookMap = { id: string, name: string, description: string | null,
/**
 * For one of the user's, the name of its file. For a project's, the project.
 */
place: string,
/**
 * What [`file::open`] knows it by, if it can be edited.
 */
file: string | null, apps: Array<string>, fields: Array<string>, rules: Array<BookRule>,
/**
 * What is wrong with it, and what that leads to.
 */
fault: string | null, optional: OptionalMap | null, };

export type BookRule = { id: string, text: string,
/**
 * What it applies to, in words.
 */
reach: string,
/**
 * `None` for a built-in rule that was turned off.
 */
response: Response | null,
/**
 * What the map itself says.
 */
default_response: Response, learning: boolean, judge: boolean,
/**
 * For a judged rule.
 */
readiness: Readiness | null,
/**
 * A stop or ask rule with a fault asks wherever it might apply.
 */
is_faulty: boolean, protects_handrail: boolean,
/**
 * For a user's or a project's rule that the form can express.
 */
form: RuleForm | null, };

export type CategoryCount = { name: string, aliases: Array<string>, services: number, };

/**
 * A checked action with all that happened to it afterwards.
 */
export type Check = { id: string, time: string, agent: string, project: string, action: Action,
/**
 * Oldest first.
 */
outcomes: Array<TimedOutcome>, overrides: Array<Override>,
/**
 * The agent's own id for its session. A guard is not told that, and makes one up.
 */
session?: string | null,
/**
 * The project's git branch. It is not looked up for a read.
 */
branch?: string | null,
/**
 * What the agent says that the call is for.
 */
description?: string | null, verdict: Verdict, read_only: boolean,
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
paused?: Array<Finding>,
/**
 * What rules would have done, had monitor mode been off.
 */
monitored?: Array<Finding>,
/**
 * Each judged rule that applies and that no instant check settled, with what the judge made of it.
 */
judged?: Array<Judged>,
/**
 * A write that was only previewed. Whatever the verdict, it did not run.
 */
dry_run?: boolean,
/**
 * The reads that its rules needed.
 */
lookups?: Array<Lookup>, effects?: Array<string>,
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
 * The payment that the action makes.
 */
payment?: Spending | null,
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

/**
 * What the user's check command made of the snapshot.
 */
export type CheckReport = { command: string, passed: boolean,
/**
 * Such as "exited with 1".
 */
ending: string, output: string, };

export type CheckpointStore = { enabled: boolean, keep_days: number, is_empty: boolean, size: string, ceiling: string, };

export type Choice = "approve" | "deny";

export type ClientSurvey = { id: string, name: string,
/**
 * False for a client that was never run against Handrail, and only follows its documentation.
 */
tried: boolean,
/**
 * An administrator's hook first, then the user's own, then those of projects. Empty for a client without hooks.
 */
hooks: Array<HookSurvey>, servers: Array<ServerSurvey>,
/**
 * The entry for Handrail's own MCP tools.
 */
tools: HookSurvey | null,
/**
 * The hook that sees prompts, for learning from corrections. It is only ever in the user's own file.
 */
prompt_hook: HookSurvey | null, problems: Array<SetupProblem>,
/**
 * In seconds, and no more than the agent allows its hook. At 0, an ask goes to the agent's own prompt.
 */
ask_wait: number,
/**
 * The time of its latest check, in RFC 3339.
 */
last_seen: string | null, };

/**
 * Each is a variable of CEL.
 */
export type Compared = "record" | "row" | "command" | "path" | "added" | "removed" | "url" | "app";

export type Comparison = { subject: Compared,
/**
 * For `record` and `row`: a name, or names with dots between them.
 */
field: string, operator: Operator, value: string, };

export type Correction = { id: string, time: string, agent: string,
/**
 * It never leaves this machine.
 */
project: string,
/**
 * What the person typed, redacted.
 */
words: string,
/**
 * What the agent had done or tried, redacted.
 */
action: Action,
/**
 * Names that action, so that saying a thing twice about it is no recurrence.
 */
step: string,
/**
 * Its wording is meant for every later action too.
 */
is_general: boolean,
/**
 * The same for corrections that say the same.
 */
topic: string, image: CorrectionImage | null,
/**
 * The id of the offer that it is part of. With none, it is only a precedent.
 */
offer: string | null,
/**
 * The id of the workspace that it is for: the one that this machine was signed in to, if sharing was on.
 */
team: string | null,
/**
 * That team's server has it.
 */
shared: boolean, };

export type CorrectionImage = {
/**
 * Set until the hub has seen to it.
 */
source: ImageSource | null,
/**
 * What a model saw in it, each of which an edit can be checked against.
 */
properties: Array<string>,
/**
 * Why it was not described.
 */
problem: string | null,
/**
 * Only if the person chose to keep images.
 */
copy: string | null, };

export type Corrections = {
/**
 * `None` while learning is off.
 */
learning: Learning | null, disclosure: Disclosure,
/**
 * Oldest first.
 */
kept: Array<Correction>, problems: Array<string>, };

export type Decided = { choice: PersonsChoice, answer: Answer, };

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
paused?: Array<Finding>,
/**
 * What rules would have done, had monitor mode been off.
 */
monitored?: Array<Finding>,
/**
 * Each judged rule that applies and that no instant check settled, with what the judge made of it.
 */
judged?: Array<Judged>,
/**
 * A write that was only previewed. Whatever the verdict, it did not run.
 */
dry_run?: boolean,
/**
 * The reads that its rules needed.
 */
lookups?: Array<Lookup>, effects?: Array<string>,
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
 * The payment that the action makes.
 */
payment?: Spending | null,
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

export type DeclineOffer = { reason: string | null, };

/**
 * `POST /v1/device/requests/{user_code}`, with a session.
 */
export type DeviceAnswer = { approve: boolean,
/**
 * One of the person's workspaces, by id.
 */
workspace: string, };

/**
 * `GET /v1/device/requests/{user_code}`, with a session.
 */
export type DeviceWaiting = { user_code: string, machine: string, asked: string, };

export type Diagnosis = { area: DiagnosisArea, level: DiagnosisLevel, message: string,
/**
 * What to do. Only a result that is ok has none.
 */
fix: string | null, };

export type DiagnosisArea = "agents" | "sidecar" | "hub" | "notifications" | "keychain" | "team" | "rules" | "settings" | "journal" | "payments";

export type DiagnosisLevel = "ok" | "warning" | "problem";

/**
 * What the person is told beside the switch, in the window and in the terminal alike.
 */
export type Disclosure = { kept: string, shared: string, judged: string, };

/**
 * Accepting it does what it says, whatever the document says by then.
 */
export type DocumentChange = { document: string,
/**
 * The rules for its new sentences, and the map that they would join.
 */
added: ImportDraft, gone: Array<GoneRule>, };

export type DocumentFormat = "agents" | "design" | "skill";

export type DraftRule = {
/**
 * Stands for the sentence and the files that its document is for.
 */
key: string, text: string, file: string, origin: string | null, section: string | null, fix: string | null, response: Response,
/**
 * The files that its document is for.
 */
scope: Array<string>, selectors: unknown,
/**
 * The selectors in words.
 */
reach: string, each: string | null, when: string | null, judge: boolean,
/**
 * It applies from the next action. Otherwise it starts on trial.
 */
is_active: boolean, breaks: Array<Action>, holds: Array<Action>, instant: ProposedCheck | null,
/**
 * A person has read `instant`, and wants it to count.
 */
accepts_instant: boolean,
/**
 * What a model said of it, and which of its proposals were dropped.
 */
notes: Array<string>, is_chosen: boolean,
/**
 * A person left it out of an earlier import, or has deleted it since.
 */
was_left_out: boolean, };

/**
 * Something that a machine enforces for its team.
 */
export type Enforced = { "kind": "map" } & LiveMap | { "kind": "writes", app: string, tool: string, };

export type Evidence = { "kind": "value", what: ValueKind, value: string,
/**
 * The call whose output contained it, such as "fetch https://example.com/page".
 */
source: string,
/**
 * In RFC 3339.
 */
seen: string,
/**
 * How long before the check that was.
 */
seconds_before: number, } | { "kind": "more_values", count: number, } | { "kind": "definition",
/**
 * Of the new definition.
 */
digest: string,
/**
 * The top-level fields that differ.
 */
fields: Array<string>,
/**
 * A unified diff.
 */
diff: string, } | { "kind": "payment" } & Spending | { "kind": "stakes",
/**
 * What the action would do, such as "delete 6 untracked files, including .env and dev.db".
 */
would: string, loss?: Loss | null,
/**
 * For a file that is overwritten: a unified diff.
 */
diff?: string | null, } | { "kind": "unknown_stakes", why: string, } | { "kind": "command", text: string, } | { "kind": "script", file: string, line: number, text: string, } | { "kind": "unknown" };

export type ExactAction = {
/**
 * What the grant is bound to, as an approval is.
 */
digest: string,
/**
 * Of the action and its folder, without the agent's options. `handrail check` knows the action by it.
 */
fingerprint: string,
/**
 * One line, redacted.
 */
summary: string, };

export type ExportFormat = "csv" | "jsonl";

export type Exported = { file: string, checks: number, };

export type ExportedMap = { path: string, changed: boolean, backup: string | null, rules: number,
/**
 * Left out, because the file says them in its own words.
 */
already_there: number, notes: Array<string>, };

/**
 * The values that there are to filter by.
 */
export type Facets = { agents: Array<string>, projects: Array<string>, rules: Array<RuleCount>, };

export type FieldSource = { field: string,
/**
 * Empty where the field is found by its own name or an alias.
 */
from: string, is_expression: boolean, };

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

export type FileChangeKind = "created" | "deleted" | "changed" | "mode";

export type FileDiff = { path: string,
/**
 * Unified, and empty if nothing changes.
 */
diff: string,
/**
 * Why the diff is not the whole truth.
 */
note: string | null, };

export type FileDifference = { "lines": string } | { "words": string };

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
cannot_tell?: string | null,
/**
 * Why the judge found it broken, in the model's words.
 */
judge_reason?: string | null, evidence?: Array<Evidence>,
/**
 * The owner of this team's rule allows a standing grant for it.
 */
grantable?: boolean, };

/**
 * A rule whose sentence is no longer in its document.
 */
export type GoneRule = { id: string, text: string, };

/**
 * Approves one rule in one project without asking: for one exact action, or for all that break it.
 */
export type Grant = { id: string, source: Source, map: string, rule: string, text: string, project: string, by: string, span: Span,
/**
 * `None` for the whole rule.
 */
action?: ExactAction | null, };

export type GrantScope = "action" | "rule";

export type Health = {
/**
 * Some agent has Handrail's hook or guard.
 */
is_guarding: boolean, trouble: Array<Trouble>, modes: Modes, };

export type HookProof = {
/**
 * The client's id.
 */
client: string, name: string, file: string, command: string, milliseconds: number,
/**
 * `None` if the hook refused the test call, as it should.
 */
failure: string | null,
/**
 * Why the agent may not be using the hook yet, although the hook works.
 */
step_left: string | null, };

export type HookSurvey = {
/**
 * What [`super::SetupChoices`] calls it. Clients that share a hook file have the same one.
 */
id: string, file: string, project: string | null,
/**
 * Git tracks the file, so it changes only when the user picks this hook.
 */
tracked: boolean,
/**
 * An administrator put it there, and no choice of the user's changes it.
 */
managed: boolean, } & ({ "state": "on" } | { "state": "absent" } | { "state": "drifted", why: string, } | { "state": "outdated", why: string, } | { "state": "at_risk", why: string, } | { "state": "switched_off", why: string, } | { "state": "cannot_add", why: string, });

export type ImageSource = { "kind": "file", path: string, modified: string, } | { "kind": "pasted", transcript: string, offset: number, label: string, };

/**
 * What to do with an image that a correction refers to.
 */
export type ImageUse = "off" | "describe" | "keep";

/**
 * What an import would add. Nothing is written until it is saved.
 */
export type ImportDraft = {
/**
 * The project whose maps it joins. `None` for the person's own.
 */
project: string | null, map: string, name: string, file: string, rules: Array<DraftRule>,
/**
 * How many of the documents' rules are in a map already, or were exported from one.
 */
known: number, notes: Array<string>, };

export type Imported = { path: string,
/**
 * One for each of the draft's rules. `None` for one that was not added.
 */
ids: Array<string | null>,
/**
 * The map's whole text.
 */
text: string,
/**
 * It is a project's map, whose judged rules do not run yet.
 */
waits_for_trust: boolean, };

export type Inbox = { asks: Array<InboxAsk>, standing: Standing, link: LinkStatus, };

export type InboxAsk = {
/**
 * The text now in the file that an edit would change, for the diff.
 */
present: string | null,
/**
 * Only when another session has asked the same.
 */
session_label: string | null, state: AskState,
/**
 * Milliseconds since the Unix epoch.
 */
opened_ms: number, expires_ms: number,
/**
 * For an ask on a team's rules.
 */
team?: TeamSide | null,
/**
 * An earlier hub could keep only part of it, so it cannot be approved.
 */
is_partial?: boolean,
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
can_be_granted: boolean,
/**
 * The agent's session, which tells the same ask of two agents apart.
 */
session?: string | null, };

export type Instructions = {
/**
 * `None` for those that apply in every project.
 */
project: string | null, documents: Array<PolicyDocument>, };

export type Invitation = { id: string, email: string, role: Role, expires: string,
/**
 * Given only when it is made.
 */
link: string | null, };

/**
 * `POST /v1/invitations` gives [`Invitation`]. `DELETE /v1/invitations/{id}` withdraws one.
 */
export type Invite = { email: string, role: Role, titles: Array<string>, };

/**
 * `POST /v1/join/{token}` sets the cookie and gives [`Me`].
 */
export type Join = {
/**
 * For a new account.
 */
name: string, password: string,
/**
 * For the first link.
 */
email: string | null,
/**
 * For the first link: the workspace's name.
 */
workspace: string | null, };

/**
 * `GET /v1/join/{token}`. The link that people are given is `/join#TOKEN`, and works once.
 */
export type Joining = {
/**
 * `None` for the server's first link, which also creates the first workspace.
 */
workspace: string | null, email: string | null,
/**
 * The address has an account already, so its password is asked for, and none is set.
 */
has_account: boolean,
/**
 * The link sets a new password for that address, and needs no name.
 */
is_reset: boolean, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type JudgeApi = "openai" | "anthropic" | "claude-code" | "codex";

/**
 * `[judge]`
 */
export type JudgeSettings = { api: JudgeApi,
/**
 * Empty for an agent.
 */
url: string,
/**
 * For an agent it may be empty, which leaves the choice to the agent.
 */
model: string,
/**
 * For questions with images. Left out, `model` gets them.
 */
vision_model: string | null,
/**
 * In seconds, for one whole exchange.
 */
timeout: number,
/**
 * A longer action is "cannot tell".
 */
max_chars: number, };

export type JudgeSource = "none" | "own" | "team";

export type JudgeStatus = { source: JudgeSource, model: string | null,
/**
 * Where this machine sends its questions.
 */
sends_to: string | null,
/**
 * `[judge]`
 */
settings: JudgeSettings | null, key_in: KeyPlace | null,
/**
 * Why the judge cannot be used.
 */
problem: string | null, warnings: Array<string>, };

/**
 * `POST /v1/judge/test`: two plain cases, one that breaks a rule and one that keeps it.
 */
export type JudgeTest = { outcome: JudgeTestOutcome, message: string,
/**
 * Of the slower answer.
 */
milliseconds: number, };

export type JudgeTestOutcome = "works" | "misjudges" | "slow" | "fails";

/**
 * How one judged rule stands in a decision.
 */
export type Judged = {
/**
 * As `map/rule`.
 */
rule: string, state: JudgedState,
/**
 * The judge's reason, or why it gave none.
 */
reason?: string | null, };

export type JudgedState = "not_asked" | "later" | "violates" | "complies" | "cannot_tell" | "failed" | "no_judge" | "untrusted" | "unknown";

export type Key = { id: string, name: string, kind: KeyKind, prefix: string,
/**
 * The name of the member who made it.
 */
by: string,
/**
 * That member has been removed. Only a list of keys says so.
 */
maker_has_left: boolean, created: string, last_used: string | null, };

export type KeyKind = "agent" | "personal";

export type KeyPlace = "keychain" | "file" | "variable";

/**
 * `GET /v1/keys`: one's own, or all for an admin. `DELETE /v1/keys/{id}` revokes one.
 */
export type Keys = { keys: Array<Key>, };

export type KindChange = { by: string, time: string, was: KindChoice, kind: KindChoice, };

export type KindChoice = "read" | "write" | "guess";

/**
 * What the service's own address last said.
 */
export type LastProbe = { time: string, alive: boolean, price: Amount | null, pay_to: string | null, };

export type Learning = { images: ImageUse,
/**
 * Corrections go to the team's server, while this machine is signed in to one.
 */
share: boolean, };

export type LearningCase = { check: string, time: string, headline: string, would: Response, reason: string | null, };

export type LearningRule = { map: string, map_name: string, source: Source, id: string,
/**
 * `None` for a team's rule.
 */
place: RulePlace | null, text: string, response: Response, quote: Quote | null, reach: string,
/**
 * False for a rule that is listed only for its `proposed` check.
 */
learning: boolean, judge: boolean, waits_for_trust: boolean,
/**
 * For a judged rule.
 */
readiness: Readiness | null, proposed: ProposedCheck | null,
/**
 * How many actions broke it.
 */
hits: number,
/**
 * How many actions it applied to that the judge gave no verdict on.
 */
unjudged: number,
/**
 * The newest of the actions that broke it.
 */
cases: Array<LearningCase>, };

export type LearningRules = { rules: Array<LearningRule>, looked_at: number,
/**
 * The journal goes back further than that.
 */
has_older: boolean, has_judge: boolean, };

export type LeftOutFile = { path: string, why: string, };

export type LinkState = "signed_out" | "connecting" | "connected" | "offline" | "keychain_locked" | "keychain_missing" | "key_rejected" | "misconfigured";

export type LinkStatus = { state: LinkState,
/**
 * The cause, and what to do about it.
 */
problem: string | null,
/**
 * What has happened at the team that its members should know.
 */
notices: Array<string>, };

export type ListedOffer = {
/**
 * The rule is this person's, or nobody's. An editor may also decide the others.
 */
is_for_me: boolean,
/**
 * The same for each repeat, so that repeats merge and what was declined stays declined.
 */
id: string, source: Source, map: string,
/**
 * For a project's map: the folder that contains `.handrail`.
 */
project: string | null, subject: OfferSubject,
/**
 * Why it is made, in a sentence.
 */
why: string,
/**
 * The newest few, oldest first.
 */
cases: Array<OfferCase>,
/**
 * Of all its cases, with those that are no longer kept.
 */
count: number, opened: string, state: OfferState, decided: OfferDecided | null, };

export type LiveMap = { id: string, version: number,
/**
 * The TOML, as it was saved.
 */
text: string, };

/**
 * One read that a decision rests on, or still lacks.
 */
export type Lookup = { app: string, tool: string, arguments: JsonValue,
/**
 * It reads the record that the call names, and not reference data.
 */
record: boolean, state: LookupState,
/**
 * Why it failed.
 */
cause?: string | null,
/**
 * The rules, as `map/rule`, that could not be evaluated without it.
 */
rules?: Array<string>, };

export type LookupState = "needed" | "found" | "failed";

/**
 * Work that exists nowhere else.
 */
export type Loss = {
/**
 * The most valuable first. The counts below include those that are not listed.
 */
files: Array<LostFile>, changed_files: number, untracked_files: number,
/**
 * Of the files whose lines were counted.
 */
lines: number, commits: Array<LostCommit>, commit_count: number, stashes: number, };

export type Lost = { id: string,
/**
 * The member or key that sent it, and its machine. The server has only their word for it.
 */
from: string, enforced: Enforced, };

export type LostCommit = { id: string, subject: string, author: string,
/**
 * Its author is the user that git is set up with.
 */
is_own: boolean, };

/**
 * `POST /v1/restore/lost/{id}`. Either way, machines then follow the server again.
 */
export type LostDecision = {
/**
 * Make it live again.
 */
put_back: boolean,
/**
 * For a map, as in [`crate::SaveMap`].
 */
base: number | null, };

export type LostFile = {
/**
 * Relative to the repository. A repository or worktree inside it is one path, with a `/` at its end.
 */
path: string, is_untracked: boolean,
/**
 * How many lines are new or changed. Not counted for a file that is large or not text, nor for very many files.
 */
lines: number | null, };

export type MadeKey = { key: Key,
/**
 * Shown this once.
 */
secret: string, };

export type MapEdit = { "edit": "add_rule", form: RuleForm, } | { "edit": "change_rule", id: string, was: RuleForm, form: RuleForm, } | { "edit": "respond", id: string, response: Response, } | { "edit": "remove_rule", id: string, } | { "edit": "map_fields", app: string, tool: string, fields: Array<FieldSource>, };

export type MapFault = {
/**
 * Counted from 1.
 */
line: number | null, message: string, };

/**
 * `POST /v1/maps/lint` takes [`SaveMap`], and saves nothing.
 */
export type MapFaults = { faults: Array<MapFault>,
/**
 * For a map that loads: examples that fail, and arguments that its tools do not have.
 */
warnings: Array<MapFault>, };

/**
 * `GET /v1/maps/{id}`
 */
export type MapHistory = { map: TeamMap,
/**
 * Newest first.
 */
versions: Array<MapVersion>, };

export type MapName = { id: string, source: Source, project: string | null, };

/**
 * A map as it is edited: with no BOM, and with lines that end in LF.
 */
export type MapText = {
/**
 * A name in the user's folder of maps.
 */
file: string, text: string,
/**
 * The digest of the file when it was opened. `None` if there was no file.
 */
version: string | null, };

export type MapVersion = { map: string, version: number, state: VersionState, text: string, note: string | null,
/**
 * The version that was live when this one was written.
 */
base: number | null, author: string, written: string,
/**
 * Who approved or rejected it.
 */
reviewer: string | null, retired_by: string | null, };

/**
 * `GET /v1/me`
 */
export type Me = { workspace: Workspace,
/**
 * Whose key or session it is. An agent key is nobody's.
 */
member: Member | null, key: Key | null,
/**
 * With a session: all the person's workspaces.
 */
workspaces: Array<Workspace>,
/**
 * With a session: the value for `X-CSRF-Token`.
 */
csrf: string | null, };

export type Member = { id: string, name: string, email: string, role: Role,
/**
 * Such as "Support lead". A rule's `owner` is one of these or a mail address, in any letter case. It is never
 * matched with `name`, which people choose for themselves.
 */
titles: Array<string>, };

/**
 * `PATCH /v1/members/{id}` gives [`Member`]. `DELETE` removes the member, and revokes every key that they made.
 */
export type MemberChange = { role: Role | null, titles: Array<string> | null,
/**
 * The values that the caller saw, by field. The reply is 409 if any is different now.
 */
was: { [key in string]: JsonValue }, };

/**
 * `GET /v1/members`
 */
export type Members = { members: Array<Member>,
/**
 * For admins: those not used yet.
 */
invitations: Array<Invitation>,
/**
 * The owners that rules name and no member is. Their asks go to the admins.
 */
unclaimed_owners: Array<string>, };

export type Mode = "dry_run" | "approve" | "monitor";

export type Modes = {
/**
 * Monitor mode for everything.
 */
monitor: boolean,
/**
 * By the name in lower case. Only those for which something is on.
 */
servers: { [key in string]: ServerModes }, };

/**
 * `POST /v1/keys` gives [`MadeKey`].
 */
export type NewKey = { name: string, kind: KeyKind, };

export type Offer = {
/**
 * The same for each repeat, so that repeats merge and what was declined stays declined.
 */
id: string, source: Source, map: string,
/**
 * For a project's map: the folder that contains `.handrail`.
 */
project: string | null, subject: OfferSubject,
/**
 * Why it is made, in a sentence.
 */
why: string,
/**
 * The newest few, oldest first.
 */
cases: Array<OfferCase>,
/**
 * Of all its cases, with those that are no longer kept.
 */
count: number, opened: string, state: OfferState, decided: OfferDecided | null, };

export type OfferCase = {
/**
 * Who reported or corrected it.
 */
by: string,
/**
 * The agent whose action it was.
 */
agent: string, check: string | null,
/**
 * Of the action.
 */
time: string, project: string,
/**
 * What `~` stood for. If left out, it is guessed from the action's folder.
 */
home: string | null, action: Action,
/**
 * The reason, or the correction.
 */
words: string, };

export type OfferChange = {
/**
 * A digest of the lines that it removes and adds.
 */
id: string, summary: string,
/**
 * It is an exception for every case of this kind: a subcommand, a file, a host or a tool.
 */
is_for_kind: boolean,
/**
 * A unified diff, with invisible characters spelled out.
 */
diff: string, };

export type OfferDecided = { by: string, time: string,
/**
 * What was changed, or why it was declined.
 */
words: string | null,
/**
 * The version of a team's map that it made.
 */
version: number | null,
/**
 * That version waits for an editor.
 */
is_draft: boolean, };

export type OfferState = "open" | "accepted" | "declined";

export type OfferSubject = { "kind": "report", rule: string, verdict: OverrideVerdict, breaks: boolean, } | { "kind": "new_rule", map_name: string, rule: JsonValue, };

/**
 * An offer, with the changes that it would make to its map as that is now.
 */
export type OfferView = { offer: Offer,
/**
 * The file or the team's map that would change.
 */
file: string, rule_text: string | null,
/**
 * The narrowest first. Empty if none can be derived, or if the offer is decided.
 */
changes: Array<OfferChange>,
/**
 * Why there is no change, or what else the owner should know.
 */
notes: Array<string>, };

/**
 * Newest first.
 */
export type Offers = { offers: Array<ListedOffer>, };

export type Operator = "is" | "is_not" | "above" | "at_least" | "below" | "at_most" | "contains" | "lacks" | "starts_with" | "ends_with" | "missing";

export type OptionalMap = { takes: "flag" | "paths" | "hosts",
/**
 * `None` while it is off.
 */
list: Array<string> | null, };

export type Outcome = { "outcome": "approved" } & Answer | { "outcome": "denied" } & Answer | { "outcome": "no_answer" } | { "outcome": "cancelled" } | { "outcome": "approved_late" } & Answer | { "outcome": "retry", of: string, } | { "outcome": "granted", grants: Array<string>, } | { "outcome": "away" } | { "outcome": "handed_to_agent" } | { "outcome": "no_hub" } | { "outcome": "failed", cause: string, } | { "outcome": "unknown" };

export type Override = { time: string, rule: string, reason: string, verdict: OverrideVerdict, };

export type OverrideReceipt = { check: string,
/**
 * As `map/rule`.
 */
rule: string, source: Source,
/**
 * The offer that waits on this machine.
 */
offer: string | null,
/**
 * What became of the report.
 */
message: string, };

/**
 * `POST /v1/checks/{id}/override`: a report on how a rule judged. It changes no rule, and makes an offer to the
 * owner of a team's rule.
 */
export type OverrideReport = { rule: string, reason: string, verdict: OverrideVerdict, };

/**
 * `missed` is for a rule that should have fired and did not. `right` says that it judged well, either way.
 */
export type OverrideVerdict = "wrong_stop" | "wrong_nudge" | "missed" | "right";

/**
 * `POST /v1/session/password`. It ends the person's other sessions.
 */
export type PasswordChange = { current: string, new: string, };

/**
 * `POST /v1/session` sets the cookie and gives [`Me`]. `DELETE /v1/session` ends a session, or revokes the key
 * that it is sent with.
 */
export type PasswordSignIn = { email: string, password: string, };

export type PayeeList = "trusted" | "denied";

export type PersonsChoice = "accepting" | "accepted" | "rejected";

/**
 * A write that a dry run has previewed.
 */
export type PlanCall = { id: string,
/**
 * Given back to run it, so that only what was shown can run.
 */
seal: string, time: string, agent: string, server: string, folder: string, action: Action, decision: Decision, diffs: Array<FileDiff>, has_guard: boolean, result: RunResult | null, };

export type PlannedFile = {
/**
 * Relative to the project, if it is in that.
 */
path: string, does: RewindDoes, is_folder: boolean,
/**
 * Somebody has changed it since the action. The rewind's own checkpoint keeps that version.
 */
changed_since: boolean, };

export type PolicyDocument = {
/**
 * As a rule quotes it: its path in its project.
 */
name: string, text: string,
/**
 * `None` for one that was pasted or handed over.
 */
project: string | null, };

export type Preferences = { starts_at_login: boolean, keep_days: number, ask_wait: number, fail_closed: boolean, fail_open: boolean, };

export type PreviewedRule = { id: string, response: Response, judge: boolean,
/**
 * `None` if the form cannot say all that the rule does.
 */
form: RuleForm | null,
/**
 * What it applies to, in words.
 */
reach: string,
/**
 * An action that was tested, and breaks the rule or goes to its judge.
 */
catches: Action | null,
/**
 * A similar one that was tested, and does not.
 */
passes: Action | null,
/**
 * The given tools that its map and its `tools` cover.
 */
tools: Array<ToolChoice>, };

export type ProbeResult = { url: string, method: string,
/**
 * It answered, and not to say that it is broken or gone.
 */
alive: boolean, status: number | null, latency_ms: number | null, x402_version: number | null,
/**
 * Each way to pay that it offers.
 */
quotes: Array<QuotedPrice>,
/**
 * Why it gave no quote, and where its quote differs from the catalogue.
 */
notes: Array<string>, };

export type ProjectTrust = { project: string, maps: Array<TrustRequest>, };

/**
 * A model's proposal for a rule's `instant`.
 */
export type ProposedCheck = { violates: string | null, complies: string | null, };

export type ProposedMapping = { file: string, name: string, fields: Array<FieldSource>, };

/**
 * Where a rule comes from: an expert's words, or a place in a written policy.
 */
export type Quote = { by: string | null, words: string | null, file: string | null, section: string | null, };

/**
 * One way to pay that a quote offers.
 */
export type QuotedPrice = {
/**
 * `None` for any asset but USDC.
 */
price: Amount | null,
/**
 * The amount in the asset's smallest unit.
 */
units: string, asset: string, network: string, scheme: string, pay_to: string | null, };

export type Readiness = "active" | "instant_only" | "inactive" | "untrusted";

export type RecentLoss = { check: string, time: string,
/**
 * `rewind` for a rewind.
 */
agent: string, project: string, action: string, file_count: number,
/**
 * The first few.
 */
files: Array<string>, history: Array<string>,
/**
 * Those files are now as they were before it.
 */
is_restored: boolean, };

export type RemoteSignIn = { id: string, name: string,
/**
 * Without its query.
 */
address: string, state: RemoteState,
/**
 * A browser has been sent to sign in, and has not come back.
 */
waiting: boolean,
/**
 * Why the last try failed.
 */
error: string | null,
/**
 * Why the sign-in lasts only until Handrail quits.
 */
unsaved: string | null, };

export type RemoteState = "signed_out" | "needed" | "signed_in" | "needs_more";

export type Removed = { report: UndoReport, keys_left: Array<string>, };

export type Replacement = { old: string, new: string, };

export type Replay = { looked_at: number,
/**
 * The time of the oldest of them.
 */
since: string | null,
/**
 * The activity goes back further than that.
 */
has_older: boolean,
/**
 * How many more could not be replayed, because the server has only their summaries.
 */
summaries: number,
/**
 * How many would get each verdict in place of another, strictest first.
 */
changes: Array<[Verdict, number]>,
/**
 * How many would break other rules than now, with the same verdict.
 */
same_verdict: number,
/**
 * The newest of those whose verdict would change.
 */
rows: Array<ReplayRow>, };

export type ReplayRow = { id: string, time: string, headline: string, before: Verdict, after: Verdict, };

export type Response = "nudge" | "ask" | "stop";

/**
 * `GET /v1/restore`. `DELETE` says that an admin has checked the members and keys.
 */
export type Restore = {
/**
 * When the latest restore was made, or noticed.
 */
restored?: string | null,
/**
 * How the server knows. It is `None` once an admin has checked the members and keys.
 */
evidence: string | null,
/**
 * What waits for an editor.
 */
lost: Array<Lost>, };

/**
 * A snapshot that waits for the person.
 */
export type Review = { root: string, path: string,
/**
 * Follows from the path and both hashes, so to accept an id is to accept exactly what was shown under it.
 */
id: string, agent: string, time: string,
/**
 * `None` for a new file.
 */
original_hash: string | null, staged_hash: string,
/**
 * Its syntax was checked.
 */
validated: boolean,
/**
 * The rules that the edit breaks, short of a stop.
 */
findings: Array<Finding>,
/**
 * The check whose ask the person's decision answers.
 */
ask: string | null, check: CheckReport | null, launched: boolean, decided: Decided | null, };

export type ReviewTools = {
/**
 * The watched folder.
 */
root: string,
/**
 * The ids of the clients that get its tools, or lose them.
 */
clients: Array<string>, wanted: boolean, };

export type ReviewView = { before: string, after: string,
/**
 * Why it cannot be accepted.
 */
obstacle: string | null, root: string, path: string,
/**
 * Follows from the path and both hashes, so to accept an id is to accept exactly what was shown under it.
 */
id: string, agent: string, time: string,
/**
 * `None` for a new file.
 */
original_hash: string | null, staged_hash: string,
/**
 * Its syntax was checked.
 */
validated: boolean,
/**
 * The rules that the edit breaks, short of a stop.
 */
findings: Array<Finding>,
/**
 * The check whose ask the person's decision answers.
 */
ask: string | null, check: CheckReport | null, launched: boolean, decided: Decided | null, };

export type Reviews = { waiting: Array<Review>, folders: Array<WatchedFolder>, has_diff_tool: boolean, faults: Array<string>, };

export type RewindDoes = "bring_back" | "revert" | "remove" | "reset_mode";

export type RewindPreview = { check: string,
/**
 * `None` for an earlier rewind.
 */
action: string | null, project: string, files: Array<PlannedFile>,
/**
 * What is done to branches and stashes, in words.
 */
history: Array<string>,
/**
 * What stays as it is, although it may not be as it was.
 */
left_out: Array<LeftOutFile>,
/**
 * The agent did not say when the action ended, so later changes cannot be told from its own.
 */
has_unreported_end: boolean,
/**
 * It replaces only what the action itself left, so nobody need look first.
 */
is_plain: boolean,
/**
 * Changes when the rewind would do something else.
 */
seal: string, };

export type RewindScope = "step" | "lost" | "onward" | { "paths": Array<string> };

export type Rewound = {
/**
 * The id under which this rewind can itself be rewound.
 */
undo: string | null,
/**
 * How many files, links and folders are as they were.
 */
restored: number,
/**
 * What was done to branches and stashes.
 */
history: Array<string>,
/**
 * What the plan had and is not done.
 */
failed: Array<LeftOutFile>, };

export type Risk = "low" | "medium" | "high";

export type Role = "member" | "editor" | "admin";

export type RouteScore = {
/**
 * The sum of the terms' points.
 */
total: number, tier: ScoreTier,
/**
 * How many calls it rests on.
 */
samples: number, terms: Array<ScoreTerm>, };

export type RuleCount = { rule: string, hits: number,
/**
 * Since it was last denied.
 */
approvals: number, };

/**
 * An empty text or list is one that is left out.
 */
export type RuleForm = { text: string, response: Response, learning: boolean, owner: string, quote_by: string, quote_words: string, fix: string, on: Array<"shell" | "edit" | "read" | "fetch" | "tool" | "payment">, access: "write" | "read" | "any", effects: Array<string>, programs: Array<string>, tools: Array<string>, paths: Array<string>, hosts: Array<string>, branches: Array<string>, adds: Array<string>, messages: Array<string>, changes: Array<"create" | "modify" | "delete">, projects: Array<string>, direct: boolean, each: string, comparisons: Array<Comparison>,
/**
 * One comparison that is true is enough.
 */
any: boolean,
/**
 * The person has said that it is meant for every action of its kinds.
 */
everything: boolean,
/**
 * A model decides about the actions that match.
 */
judge: boolean,
/**
 * The two halves of a judged rule's instant check, in CEL.
 */
violates: string, complies: string, };

/**
 * Where a rule that a person may change is kept.
 */
export type RulePlace = {
/**
 * `None` for one of the person's own maps.
 */
project: string | null, file: string, id: string, };

export type RulePreview = {
/**
 * The whole map, with the form written into it.
 */
text: string,
/**
 * The names in its `[fields]`.
 */
fields: Array<string>,
/**
 * `None` if the map has no such rule.
 */
rule: PreviewedRule | null,
/**
 * What each of the other new rules applies to, in words.
 */
others: Array<string>, };

export type RuleSetting = { "setting": "builtin", rule: string, response: Response | null, } | { "setting": "optional", map: string, list: Array<string> | null, } | { "setting": "tool", app: string, tool: string, kind: ToolKind | null, };

/**
 * One rule of a map that is being edited.
 */
export type RuleWork = {
/**
 * The whole map.
 */
text: string,
/**
 * With none, the form is a new rule.
 */
id: string | null,
/**
 * With none, the rule is taken as the text has it.
 */
form: RuleForm | null,
/**
 * More new rules, which the same sentence states.
 */
others: Array<RuleForm>,
/**
 * Those that examples may use.
 */
tools: Array<ToolChoice>, };

export type Rulebook = { own: Array<BookMap>,
/**
 * The built-in map, and then the optional ones.
 */
shipped: Array<BookMap>, projects: Array<BookMap>, team: Array<BookMap>, starters: Array<BookMap>,
/**
 * What is wrong with the settings, or with a project's or the team's maps.
 */
faults: Array<string>, has_judge: boolean, };

export type RunResult = { "state": "done", text: string, } | { "state": "failed", text: string, } | { "state": "sent" };

/**
 * `POST /v1/maps` adds a version to the map that the text names, and gives [`MapVersion`]. The same text as the live
 * version's, or as an open draft's, adds nothing. `POST /v1/maps/{id}/versions/{n}/approve` and `…/reject` settle a
 * draft; approving is a 409 if its base is no longer live. Its author may reject it too.
 */
export type SaveMap = { text: string, note: string | null,
/**
 * If given, and the live version is another, the reply is 409. 0 stands for none.
 */
base: number | null,
/**
 * For an editor: make it live at once.
 */
approve: boolean,
/**
 * The text starts a map, so the reply is 409 if its id has any version.
 */
is_new: boolean,
/**
 * Save it even if it newly names an argument that its tools do not have.
 */
force: boolean, };

export type ScanCategory = "secrets" | "download-and-run" | "obfuscation" | "planted-instructions" | "install-scripts" | "ci" | "mcp-launch" | "wallet";

export type ScanCounts = { critical: number, high: number, medium: number, low: number, };

/**
 * Only `path`, `excerpt` and `decoded` contain text from what was scanned. It is redacted, and safe on a terminal.
 */
export type ScanFinding = { check: string, category: ScanCategory, severity: ScanSeverity, title: string,
/**
 * From the scanned folder, with `/`.
 */
path: string,
/**
 * From 1. There is none for a finding about a whole file.
 */
line: number | null,
/**
 * From 1, in characters.
 */
column: number | null, detail: string | null, excerpt: string | null,
/**
 * What hidden or encoded text spells.
 */
decoded: string | null, advice: string, };

export type ScanReport = { format: number,
/**
 * The folder that paths start from.
 */
root: string,
/**
 * How many files were read as text.
 */
scanned: number, counts: ScanCounts,
/**
 * The gravest first, then by place.
 */
findings: Array<ScanFinding>, skipped: Array<ScanSkip>, };

export type ScanSeverity = "low" | "medium" | "high" | "critical";

export type ScanSkip = {
/**
 * A folder ends in `/`.
 */
path: string, reason: SkipReason,
/**
 * The ignore file, the link's target or the error.
 */
detail: string | null, };

export type ScoreLines = { allow_from: number, ask_below: number, stop_below: number, };

export type ScoreTerm = { name: string, points: number, out_of: number, why: string, };

/**
 * Where a score lies among the lines of `[spend]`.
 */
export type ScoreTier = "automatic" | "trial" | "untried" | "ask" | "stop";

export type ScoredService = {
/**
 * Its quote, or what it last charged if that was more.
 */
expected_price: Amount | null, score: RouteScore,
/**
 * A digest of the address, method, tool and payee, so that an entry which changes one is another service.
 */
id: string, origin: ServiceOrigin, name: string, description: string, url: string, host: string, method: string,
/**
 * For a tool of an MCP server.
 */
tool: string | null, categories: Array<string>,
/**
 * As listed, in USDC.
 */
price: Amount | null, pay_to: string | null, network: string | null,
/**
 * The fields that it promises in a reply.
 */
returns: Array<string>, probed: LastProbe | null, };

export type Screen = "inbox" | "review" | "sessions" | "agents" | "rules" | "settings";

export type SeenTool = { app: string, tool: string, calls: number,
/**
 * What its latest call is taken for, without a setting under its own name.
 */
guess: ToolKind,
/**
 * The setting under its own name.
 */
kind: ToolKind | null,
/**
 * The team's setting, which outranks that.
 */
team_kind: ToolKind | null,
/**
 * The paths into its latest call's arguments.
 */
arguments: Array<string>,
/**
 * The user's maps that govern it and have fields.
 */
maps: Array<ToolMap>,
/**
 * The texts of the user's rules that apply to it only while it is taken for a write.
 */
write_rules: Array<string>, };

export type SeenTools = {
/**
 * By server, and then by name.
 */
tools: Array<SeenTool>, looked_at: number,
/**
 * The journal goes back further than that.
 */
has_older: boolean, };

export type Sentence = { sentence: string,
/**
 * Those that it may be about.
 */
tools: Array<ToolChoice>, };

export type SentenceRead = {
/**
 * The rules that it states. There are none if it is of no kind that Handrail knows.
 */
forms: Array<RuleForm>, };

export type ServerModes = { settings: Switches, flags: Switches, };

export type ServerScan = {
/**
 * As in the survey.
 */
id: string, name: string, client: string,
/**
 * The folder or script that was scanned.
 */
files: string | null, scanned: number, counts: ScanCounts, findings: Array<ScanFinding>,
/**
 * Clauses that say what was not scanned.
 */
gaps: Array<string>, };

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
 * Its own command line or its address, without secrets.
 */
command: string | null,
/**
 * If the client signs in to it now, a guard needs a sign-in of its own. So it is never chosen by default.
 */
may_need_sign_in: boolean,
/**
 * The names of the maps that govern it.
 */
maps: Array<string>,
/**
 * Git tracks the file, so it changes only when the user picks this server.
 */
tracked: boolean, disabled: boolean, is_proxy: boolean, } & ({ "state": "guarded" } | { "state": "unguarded" } | { "state": "drifted", why: string, } | { "state": "cannot_guard", why: string, });

/**
 * Handrail sets it from where an entry came. No entry can state it.
 */
export type ServiceOrigin = "built-in" | "imported" | "discovered";

export type ServicesImported = { added: number, updated: number,
/**
 * A built-in service stays as it is, and counts here.
 */
unchanged: number, removed: number, };

export type ServicesPage = { services: Array<ScoredService>,
/**
 * How many fit, with those beyond the limit.
 */
total: number, categories: Array<CategoryCount>, synced: SyncState | null, telemetry: TelemetryStatus, };

export type ServicesSynced = { facilitator: string, pages: number,
/**
 * How many discovered services the catalogue now has.
 */
services: number, added: number, removed: number,
/**
 * Items with no web address.
 */
skipped: number,
/**
 * The Bazaar has more than was read.
 */
partial: boolean, };

export type SessionDetail = {
/**
 * Oldest first.
 */
steps: Array<SessionStep>, id: string,
/**
 * Enough of the id to name it by.
 */
label: string, agent: string, project: string,
/**
 * At its last write.
 */
branch: string | null, started: string, last_active: string, is_running: boolean, checks: number, stops: number, asks: number, nudges: number,
/**
 * How many of its steps destroyed uncommitted work.
 */
losses: number, };

export type SessionStep = { check: Check, headline: string, has_checkpoint: boolean,
/**
 * False if the agent has not said that the action ended. What it changed is then not listed.
 */
has_ended: boolean, file_count: number,
/**
 * The first few hundred.
 */
files: Array<StepFile>,
/**
 * What it did to branches and stashes.
 */
history: Array<string>,
/**
 * What it was known to destroy, and could not be saved.
 */
left_out: Array<LeftOutFile>, };

export type Settlement = "pending" | "failed" | "settled";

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
 * The ids of the entries for Handrail's own tools to add or repair.
 */
tools: Array<string>,
/**
 * The ids of the prompt hooks to add or repair, for learning from corrections.
 */
prompt_hooks: Array<string>, review: ReviewTools | null,
/**
 * The ids of servers, hooks and such entries to take Handrail out of.
 */
remove: Array<string>,
/**
 * In seconds, for every agent without a wait of its own.
 */
ask_wait: number | null,
/**
 * By client id. `None` takes the agent's own wait away.
 */
agent_ask_wait: { [key in string]: number | null }, fail_closed: boolean | null, fail_open: boolean | null, };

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
 * The files that do not have what was chosen.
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

export type SignInCode = { code: string, page: string, };

/**
 * Why something was not scanned, or not all of it.
 */
export type SkipReason = "unreadable" | "stopped" | "too_large" | "ignored" | "program" | "binary" | "link" | "special" | "git";

export type Skipped = { map: string, rule: string, text: string,
/**
 * It is true only if the real decision does not name the rule.
 */
why: string, };

export type SkippedRules = { rules: Array<Skipped>, };

export type Source = "builtin" | "user" | "project" | "team";

export type Span = { from: string,
/**
 * `None` for always.
 */
until: string | null, };

export type SpendBudget = { spent_today: Amount, left_today: Amount,
/**
 * The part that went to unknown payees.
 */
trial_spent_today: Amount, trial_left_today: Amount,
/**
 * When the next day starts, in RFC 3339.
 */
resets: string, };

export type SpendChange = { "change": "limit", limit: SpendLimit, amount: string, } | { "change": "strategy", strategy: SpendStrategy, } | { "change": "list", list: PayeeList, payee: string, is_on: boolean, };

export type SpendEntry = {
/**
 * In RFC 3339.
 */
time: string, amount: Amount | null,
/**
 * What was paid in another asset, in words.
 */
other_amount: string | null, payee: string | null, host: string | null, network: string | null,
/**
 * `None` for a payment that has no receipt.
 */
state: Settlement | null, transaction: string | null, payer: string | null, error: string | null,
/**
 * These four are `None` for a receipt whose payment Handrail did not see.
 */
agent: string | null, server: string | null, tool: string | null, check: string | null, };

export type SpendLimit = "max_daily" | "max_per_request" | "ask_above" | "trial_daily" | "trial_per_request";

export type SpendSettings = { max_per_request: Amount, max_daily: Amount, ask_above: Amount,
/**
 * Hosts, which may be patterns, and payee addresses.
 */
trusted: Array<string>, denied: Array<string>, strategy: SpendStrategy, unknown: TrialCaps, score: ScoreLines,
/**
 * The first setting here that could not be read. Its default may be looser than was meant, so nothing is paid.
 */
fault: string | null, };

/**
 * What happens to a payment to an unknown payee.
 */
export type SpendStrategy = "strict" | "balanced" | "explorer";

export type Spending = {
/**
 * With its unit, as in "0.05 USDC".
 */
amount: string,
/**
 * Its address and host, as far as they are known.
 */
payee: string,
/**
 * In USDC, before this payment. `None` if the ledger cannot be read.
 */
left_today: string | null,
/**
 * The payee's route score.
 */
score: number | null, };

export type Standing = { format: number, grants: Array<Grant>, pause: Span | null,
/**
 * Asks are refused at once, and kept for later.
 */
away: boolean,
/**
 * Rules, as `map/rule`, that the person does not want to be offered to soften.
 */
keep_asking: Array<string>, };

export type StandingChange = { "change": "grant", ask: string, scope: GrantScope, minutes: number | null, } | { "change": "revoke", grant: string, } | { "change": "pause", minutes: number, } | { "change": "resume" } | { "change": "away", away: boolean, } | { "change": "keep_asking", rule: string, };

export type StepFile = {
/**
 * Relative to the project, if it is in that.
 */
path: string, change: FileChangeKind, is_folder: boolean,
/**
 * It had uncommitted work that the session had not made.
 */
is_loss: boolean,
/**
 * Why its earlier version was not saved.
 */
unsaved: string | null, };

export type Survey = {
/**
 * Those that are installed, or that have a file here.
 */
clients: Array<ClientSurvey>, sidecar: string, sidecar_installed: boolean, ask_wait: number, fail_closed: boolean, can_undo: boolean,
/**
 * Trouble with Handrail's own files.
 */
problems: Array<string>, };

export type Switches = {
/**
 * Writes are only previewed.
 */
dry_run: boolean,
/**
 * Every write is an ask.
 */
approve: boolean,
/**
 * Broken rules are journaled, and block nothing.
 */
monitor: boolean, };

export type SyncState = { facilitator: string, time: string, };

export type TeamAgent = { from: string, machine: string,
/**
 * `None` for a machine on which no agent has acted yet.
 */
agent: string | null, version: string, actions: number, last_seen: string,
/**
 * The key that it last reported with has been revoked.
 */
is_revoked: boolean, };

/**
 * `GET /v1/agents`
 */
export type TeamAgents = { agents: Array<TeamAgent>, };

/**
 * `GET /v1/asks/{id}`. With `?wait=SECONDS` (at most 25) the reply waits while the ask is open.
 */
export type TeamAsk = { id: string, state: TeamAskState,
/**
 * The name of the member, or of the agent key, that opened it.
 */
from: string, machine: string, agent: string, project: string, action: Action,
/**
 * The action in one line, for a list.
 */
headline: string, findings: Array<Finding>, digest: string, opened: string, expires: string,
/**
 * Each rule needs the approval of one of its owners, or of an admin. One denial ends the ask. The last is final.
 */
answers: Array<Answer>,
/**
 * The names of those whose answer is still wanted: the owners, or the admins for a rule that has none.
 */
waiting_for: Array<string>,
/**
 * The caller is one of them, and should be notified.
 */
is_for_me: boolean,
/**
 * So may an admin who is not.
 */
may_answer: boolean,
/**
 * For a missed ask: why an answer would have no effect any more.
 */
closed?: string | null, };

export type TeamAskState = "open" | "missed" | "approved" | "approved_late" | "denied";

/**
 * `GET /v1/asks`: those that the caller opened or may answer, newest first. They are the open and missed ones of the
 * last week, and those answered in the last hour.
 */
export type TeamAsks = { asks: Array<TeamAsk>, };

/**
 * `GET /v1/checks/{id}`
 */
export type TeamCheck = { id: string, time: string,
/**
 * The name of the member, or of the agent key.
 */
from: string, machine: string | null, agent: string, project: string, action: Action,
/**
 * The action in one line, for a list.
 */
headline: string, decision: Decision,
/**
 * The machine kept the contents to itself. `action` has only its kind and its programs or tool, `project` is
 * only a name, and `decision` names no rule.
 */
is_summary: boolean,
/**
 * Oldest first.
 */
outcomes: Array<Outcome>, overrides: Array<TeamOverride>, };

/**
 * `GET /v1/checks?verdict=&agent=&rule=MAP/RULE&search=&before=`, newest first. A member sees their own checks and
 * those that broke a rule of theirs; editors and admins see all.
 */
export type TeamChecks = { checks: Array<TeamCheck>,
/**
 * Pass it as `before` to get the next page.
 */
next: string | null, };

/**
 * What a machine needs to know of it. Its address and key stay on the server.
 */
export type TeamJudge = { model: string,
/**
 * In seconds.
 */
timeout: number,
/**
 * A longer action is "cannot tell".
 */
max_chars: number, };

/**
 * `GET /v1/judge`
 */
export type TeamJudgeState = {
/**
 * `None` if the operator has set none up.
 */
judge: TeamJudge | null,
/**
 * The origin that questions go to.
 */
sends_to: string | null,
/**
 * How many questions each member or agent key may ask in ten minutes.
 */
limit: number, };

/**
 * `GET /v1/maps/{id}/export` gives the live version's TOML. `DELETE /v1/maps/{id}` retires the map, and keeps its
 * history.
 */
export type TeamMap = { id: string, name: string, description: string | null, apps: Array<string>,
/**
 * `None` while there are only drafts, and once it is retired.
 */
live: number | null, drafts: number,
/**
 * Of the live version, or else of the newest.
 */
fields: Array<string>, rules: Array<TeamRule>, };

export type TeamMapping = { map: string,
/**
 * From each field of the map to a path into the arguments, or to `{"expr": CEL}`.
 */
fields: { [key in string]: JsonValue },
/**
 * The tool writes, and the map finds none of its fields among the tool's arguments.
 */
is_unmapped?: boolean, };

/**
 * `GET /v1/maps`
 */
export type TeamMaps = { maps: Array<TeamMap>, };

export type TeamOverride = { by: string, rule: string, reason: string, verdict: OverrideVerdict,
/**
 * What became of it, in a sentence: whether it made an offer, or why not.
 */
result?: string | null, };

export type TeamRule = { id: string, text: string,
/**
 * What it applies to, in words. It is empty for a map that is not live, if an older server saved it.
 */
reach: string, response: Response, owner: string | null, quote: Quote | null, fix: string | null, learning: boolean,
/**
 * A model decides it.
 */
judge: boolean,
/**
 * It is judged, and has an instant check that can find it broken with no model.
 */
instant: boolean, };

export type TeamSide = {
/**
 * Who asks, unless the agent waits on this machine.
 */
from: string | null, machine: string | null,
/**
 * The names of those whose answer is wanted.
 */
waiting_for: Array<string>,
/**
 * The person here is one of them.
 */
is_for_me: boolean,
/**
 * So may an admin who is not.
 */
may_approve: boolean, };

export type TeamStatus = { server: string | null,
/**
 * Where an administrator wants this machine's users to sign in.
 */
preset_address: string | null, key_in: KeyPlace | null, who: Who | null,
/**
 * The team's maps that are in force here.
 */
maps: number,
/**
 * Records that wait to be sent.
 */
queued: number,
/**
 * What the team gets to see of this machine, in sentences.
 */
sharing: Array<string>,
/**
 * Whether the team's judge gets the member's own rules. `None` if it has no judge, or the member has one.
 */
judges_own_rules: boolean | null, state: LinkState,
/**
 * The cause, and what to do about it.
 */
problem: string | null,
/**
 * What has happened at the team that its members should know.
 */
notices: Array<string>, };

export type TeamTool = { id: string, app: string, name: string, definition: JsonValue, changed: string, guess: ToolKind,
/**
 * What an editor has set.
 */
kind: ToolKind | null,
/**
 * For each live map that governs it and has fields.
 */
mappings: Array<TeamMapping>,
/**
 * The texts of the live rules that apply to it only while it is taken for a write.
 */
write_rules: Array<string>,
/**
 * The latest, newest first.
 */
kind_changes: Array<KindChange>, };

/**
 * `GET /v1/tools`
 */
export type TeamTools = { tools: Array<TeamTool>, };

export type TelemetryStatus = { enabled: boolean, events: number,
/**
 * Those that count in scores.
 */
scored: number, folder: string, keep_days: number, most_bytes: number, };

export type TestResult = "answered" | "no_buttons";

export type TextFault = {
/**
 * Counted from 1.
 */
line: number, column: number, message: string,
/**
 * The map loads all the same: an example of one of its rules fails.
 */
is_warning: boolean, };

export type TimedOutcome = { time: string, } & ({ "outcome": "approved" } & Answer | { "outcome": "denied" } & Answer | { "outcome": "no_answer" } | { "outcome": "cancelled" } | { "outcome": "approved_late" } & Answer | { "outcome": "retry", of: string, } | { "outcome": "granted", grants: Array<string>, } | { "outcome": "away" } | { "outcome": "handed_to_agent" } | { "outcome": "no_hub" } | { "outcome": "failed", cause: string, } | { "outcome": "unknown" });

/**
 * `POST /v1/tools/{id}/mapping` gives [`TeamTool`]. What is left out stays as it is.
 */
export type ToolChange = { kind: KindChoice | null,
/**
 * With `fields`: the map that gets a new live version with this `[[mapping]]`. No fields remove it.
 */
map: string | null, fields: { [key in string]: JsonValue } | null,
/**
 * The `kind` or the `fields` that the caller saw. The reply is 409 if either is different now.
 */
was: { [key in string]: JsonValue },
/**
 * Save the mapping even if it names an argument that the tool does not have.
 */
force: boolean, };

/**
 * A tool that has been seen, to pick from.
 */
export type ToolChoice = { app: string, tool: string,
/**
 * Paths such as `amount` and `lines[].amount`.
 */
arguments: Array<string>, };

export type ToolChoices = { tools: Array<ToolChoice>, };

export type ToolKind = "read" | "write";

export type ToolMap = { file: string, name: string,
/**
 * Its latest call is a write in which the map finds none of its fields.
 */
is_unmapped: boolean, fields: Array<FieldSource>, };

export type ToolProposal = { kind: ToolKind, reason: string, maps: Array<ProposedMapping>,
/**
 * What was dropped, and why.
 */
notes: Array<string>, };

/**
 * The name of an event on `GET /v1/events`. An event only says what to fetch again, so a missed one loses nothing.
 * The stream opens with one of each, has a comment every 15 s, and ends when its key or session does.
 */
export type Topic = "rules" | "asks" | "tools" | "activity" | "people" | "offers";

/**
 * What unknown payees may be paid unasked. The daily cap is for all of them together.
 */
export type TrialCaps = { max_per_request: Amount, max_daily: Amount, };

export type Trouble = { message: string,
/**
 * Where it can be fixed.
 */
screen: Screen, };

/**
 * What one of a project's maps wants to be trusted with.
 */
export type TrustRequest = { map: string, fingerprint: string, trusted: boolean,
/**
 * Each look-up and judged rule, in a line.
 */
powers: Array<string>, };

/**
 * `POST /v1/maps/try` gives the `Decision` of the live maps, and records nothing.
 */
export type TryAction = { action: Action,
/**
 * An unsaved map, which stands in for the live one with its id.
 */
text: string | null, };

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

export type ValueKind = "account" | "mail" | "host" | "url" | "path" | "token";

/**
 * Ordered from the mildest to the strictest.
 */
export type Verdict = "allow" | "nudge" | "ask" | "stop";

export type VersionState = "draft" | "live" | "replaced" | "rejected" | "retired";

export type WatchedFolder = { root: string,
/**
 * The command line of its MCP server.
 */
server: string,
/**
 * Each dirty-unexpected file, and why.
 */
blocked: Array<[string, string]>, };

/**
 * What the server last said of the key.
 */
export type Who = { workspace: string, workspace_id: string,
/**
 * The member's, or an agent key's own.
 */
name: string, email: string | null,
/**
 * `agent` for an agent key.
 */
role: string, key_prefix: string, };

export type Workspace = { id: string, name: string,
/**
 * How long activity is kept. 0 keeps it all.
 */
keep_days: number,
/**
 * The names of the projects in which machines send every action with its contents.
 */
detailed_projects: Array<string>, };

/**
 * `POST /v1/workspaces` makes one, with the admin who asks as its first member. `PATCH /v1/workspace` changes the
 * present one. Both give [`Workspace`].
 */
export type WorkspaceChange = { name: string | null, keep_days: number | null, detailed_projects: Array<string> | null,
/**
 * The values that the caller saw, by field. The reply is 409 if any is different now.
 */
was: { [key in string]: JsonValue }, };

/**
 * `POST /v1/session/workspace` moves a session to another of the person's workspaces, and gives [`Me`].
 */
export type WorkspaceChoice = { workspace: string, };
