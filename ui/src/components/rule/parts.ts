// The parts of a rule, as the editor shows them.
import type { RuleForm } from "../../lib/types";

export const blankForm = (): RuleForm => ({
  text: "",
  response: "ask",
  learning: false,
  owner: "",
  quote_by: "",
  quote_words: "",
  fix: "",
  on: [],
  access: "write",
  effects: [],
  programs: [],
  tools: [],
  paths: [],
  hosts: [],
  branches: [],
  adds: [],
  messages: [],
  changes: [],
  projects: [],
  direct: false,
  each: "",
  comparisons: [],
  any: false,
  everything: false,
  judge: false,
  violates: "",
  complies: "",
});

/** Each part that is a list of patterns: its key, its name, the words that lead into it, and an example. */
export const LISTS = [
  ["programs", "Command", "the command is", "npm install"],
  ["paths", "File", "the file is", "src/api or *.css"],
  ["tools", "Tool", "the tool is", "create_refund"],
  ["hosts", "Host", "the host is", "*.example.com"],
  ["branches", "Branch", "the branch is", "main"],
  ["adds", "Added text", "an edit adds", "console.log"],
  ["messages", "Commit message", "a commit message has", "WIP"],
  ["projects", "Project", "the project is", "~/work/shop"],
] as const;

/** The keys that say which actions break a rule. They only make sense together. A sentence never names the project. */
const MATCHING = [
  ...LISTS.map(([key]) => key).filter((key) => key !== "projects"),
  ...(["on", "access", "effects", "changes", "direct", "each", "comparisons", "any", "everything", "judge"] as const),
];

export const matching = (form: RuleForm): Partial<RuleForm> => Object.fromEntries(MATCHING.map((key) => [key, form[key]]));

export const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

export const hasParts = (form: RuleForm): boolean => !isSame(matching(form), matching(blankForm()));
