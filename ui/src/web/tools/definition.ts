// What an MCP server says of a tool. It may be any JSON at all.
import type { JsonValue } from "../../lib/types";

const DEEPEST = 4;

const fieldsOf = (
  value: JsonValue | undefined,
): Partial<Record<string, JsonValue>> => (value && typeof value === "object" && !Array.isArray(value) ? value : {});

export function description(definition: JsonValue): string {
  const text = fieldsOf(definition).description;
  return typeof text === "string" ? text : "";
}

/** Such as `lines[].amount`. */
export function argumentPaths(definition: JsonValue): string[] {
  function below(schema: JsonValue | undefined, path: string, depth: number): string[] {
    const { properties, items } = fieldsOf(schema);
    if (depth > DEEPEST) return [];
    if (items) return below(items, `${path}[]`, depth + 1);
    return Object.entries(fieldsOf(properties)).flatMap(([name, inner]) => {
      const here = path ? `${path}.${name}` : name;
      return [here, ...below(inner, here, depth + 1)];
    });
  }
  return [...new Set(below(fieldsOf(definition).inputSchema, "", 0))];
}

/** A mapped field is a path, or `{"expr": CEL}`. */
export function source(value: JsonValue | undefined): { from: string; is_expression: boolean } {
  const { expr } = fieldsOf(value);
  return typeof expr === "string" ? { from: expr, is_expression: true } : { from: typeof value === "string" ? value : "", is_expression: false };
}
