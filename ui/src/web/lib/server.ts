// The routes that the pages use.
import type * as T from "../../lib/types";
import { request } from "./request";

const part = encodeURIComponent;

export const server = {
  me: () => request<T.Me>("GET", "me"),
  signIn: (body: T.PasswordSignIn) => request<T.Me>("POST", "session", body),
  signOut: () => request("DELETE", "session"),
  switchTo: (body: T.WorkspaceChoice) => request<T.Me>("POST", "session/workspace", body),
  changePassword: (body: T.PasswordChange) => request("POST", "session/password", body),
  joining: (token: string) => request<T.Joining>("GET", `join/${part(token)}`),
  join: (token: string, body: T.Join) => request<T.Me>("POST", `join/${part(token)}`, body),
  device: (code: string) => request<T.DeviceWaiting>("GET", `device/requests/${part(code)}`),
  answerDevice: (code: string, body: T.DeviceAnswer) => request("POST", `device/requests/${part(code)}`, body),

  asks: () => request<T.TeamAsks>("GET", "asks"),
  ask: (id: string) => request<T.TeamAsk>("GET", `asks/${part(id)}`),
  decide: (id: string, body: T.AskDecision) => request<T.TeamAsk>("POST", `asks/${part(id)}/decision`, body),

  offers: () => request<T.Offers>("GET", "offers"),
  offer: (id: string) => request<T.OfferView>("GET", `offers/${part(id)}`),
  acceptOffer: (id: string, body: T.AcceptOffer) => request<T.Offer>("POST", `offers/${part(id)}/accept`, body),
  declineOffer: (id: string, body: T.DeclineOffer) => request<T.Offer>("POST", `offers/${part(id)}/decline`, body),

  maps: () => request<T.TeamMaps>("GET", "maps"),
  history: (id: string) => request<T.MapHistory>("GET", `maps/${part(id)}`),
  saveMap: (body: T.SaveMap) => request<T.MapVersion>("POST", "maps", body),
  lintMap: (body: Pick<T.SaveMap, "text">) => request<T.MapFaults>("POST", "maps/lint", body),
  tryAction: (body: T.TryAction) => request<T.Decision>("POST", "maps/try", body),
  settle: ({ map, version }: T.MapVersion, how: "approve" | "reject") => request("POST", `maps/${part(map)}/versions/${version}/${how}`),
  retire: (id: string) => request("DELETE", `maps/${part(id)}`),
  exportLink: (id: string) => `/v1/maps/${part(id)}/export`,

  understand: (body: T.Sentence) => request<T.SentenceRead>("POST", "editor/sentence", body),
  preview: (body: T.RuleWork) => request<T.RulePreview>("POST", "editor/preview", body),
  toolChoices: () => request<T.ToolChoices>("GET", "editor/tools"),
  explain: (body: T.TryAction) => request<T.SkippedRules>("POST", "editor/explain", body),
  replay: (body: Pick<T.SaveMap, "text">) => request<T.Replay>("POST", "editor/replay", body),

  restore: () => request<T.Restore>("GET", "restore"),
  restoreChecked: () => request("DELETE", "restore"),
  decideLost: (id: string, body: T.LostDecision) => request("POST", `restore/lost/${part(id)}`, body),

  tools: () => request<T.TeamTools>("GET", "tools"),
  changeTool: (id: string, body: Partial<T.ToolChange>) => request<T.TeamTool>("POST", `tools/${part(id)}/mapping`, body),

  checks: (query: string) => request<T.TeamChecks>("GET", `checks?${query}`),
  check: (id: string) => request<T.TeamCheck>("GET", `checks/${part(id)}`),
  override: (id: string, body: T.OverrideReport) => request("POST", `checks/${part(id)}/override`, body),
  agents: () => request<T.TeamAgents>("GET", "agents"),

  judge: () => request<T.TeamJudgeState>("GET", "judge"),
  // The server waits for a slow model, to say how slow it is.
  testJudge: () => request<T.JudgeTest>("POST", "judge/test", undefined, 600_000),

  members: () => request<T.Members>("GET", "members"),
  changeMember: (id: string, body: Partial<T.MemberChange>) => request<T.Member>("PATCH", `members/${part(id)}`, body),
  removeMember: (id: string, keepAgentKeys: boolean) => request("DELETE", `members/${part(id)}?keep_agent_keys=${keepAgentKeys}`),
  invite: (body: T.Invite) => request<T.Invitation>("POST", "invitations", body),
  withdraw: (id: string) => request("DELETE", `invitations/${part(id)}`),
  keys: () => request<T.Keys>("GET", "keys"),
  makeKey: (body: T.NewKey) => request<T.MadeKey>("POST", "keys", body),
  revoke: (id: string) => request("DELETE", `keys/${part(id)}`),
  changeWorkspace: (body: Partial<T.WorkspaceChange>) => request<T.Workspace>("PATCH", "workspace", body),
  makeWorkspace: (body: Partial<T.WorkspaceChange>) => request<T.Workspace>("POST", "workspaces", body),
};
