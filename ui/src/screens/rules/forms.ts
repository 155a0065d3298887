// What the rule form starts from.
import { blankForm } from "../../components/rule/parts";
import type { Check, Comparison, RuleForm } from "../../lib/types";
import { baseName } from "../../lib/words";

export const DEFAULT_FILE = "my-rules.toml";

/** A pattern for one name, whatever signs are in it. */
const literal = (name: string) => name.replace(/[*[\]{}]|^!/g, "?");

function pathPattern(path: string, { project, action }: Check, short: (path: string) => string): string {
  const whole = /^([/\\~]|\w:)/.test(path) ? path : `${action.cwd ?? project}/${path.replace(/^\.\//, "")}`;
  const [file, root] = [whole.replaceAll("\\", "/"), project.replaceAll("\\", "/")];
  return literal(file.startsWith(`${root}/`) ? `.${file.slice(root.length)}` : short(file));
}

function hostOf(url: string): string {
  try {
    return new URL(url.includes("://") ? url : `https://${url}`).hostname;
  } catch {
    return url;
  }
}

/** The first program that does more than prepare the way, with its subcommand if it seems to have one. */
function mainCommand(line: string): string[] {
  const commands = line.split(/[;&|\n()]+/).map((command) => command.trim().split(/\s+/).filter((word) => !/^(\w+=.*|sudo|env|time|)$/.test(word)));
  const [program = "", next = ""] = commands.find(([first]) => first && !["cd", "export", "set"].includes(first)) ?? commands[0] ?? [];
  return [baseName(program.replace(/["']/g, "")), ...(/^[a-z][a-z-]*$/.test(next) ? [next] : [])];
}

const compare = (subject: Comparison["subject"], operator: Comparison["operator"], value: string): Comparison[] => [{ subject, field: "", operator, value }];

/** A rule that the checked action would break, and not much else. */
export function formFrom(check: Check, short: (path: string) => string): RuleForm {
  const { action } = check;
  const form: RuleForm = { ...blankForm(), access: check.read_only ? "any" : "write" };
  const paths = (list: string[]) => [...new Set(list.map((path) => pathPattern(path, check, short)))];
  switch (action.kind) {
    case "shell": {
      const command = mainCommand(action.command).join(" ");
      return { ...form, text: `Check with me before running \`${command}\`.`, programs: [literal(command)] };
    }
    case "edit":
    case "patch": {
      const list = paths(action.kind === "edit" ? [action.path] : action.files.map((file) => file.path));
      return { ...form, text: `Check with me before changing ${list.map(baseName).join(", ")}.`, paths: list };
    }
    case "read":
      return { ...form, text: `Check with me before reading ${baseName(action.path)}.`, access: "read", paths: paths([action.path]) };
    case "fetch":
      return { ...form, text: `Check with me before reaching ${hostOf(action.url)}.`, access: "any", hosts: [hostOf(action.url)] };
    case "tool":
      return {
        ...form,
        text: `Check with me before using ${action.tool} on ${action.app}.`,
        tools: [literal(action.tool)],
        comparisons: compare("app", "is", action.app),
      };
    case "payment":
      return { ...form, text: `Check with me before paying ${action.host}.`, on: ["payment"], hosts: [action.host] };
  }
}
