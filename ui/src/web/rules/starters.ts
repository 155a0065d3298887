// What a new map or rule begins as.
const EXAMPLES = import.meta.glob<string>("../../../../examples/maps/*.toml", { query: "?raw", import: "default", eager: true });

const valueOf = (key: string, text: string): string | undefined => text.match(new RegExp(`^${key} *= *"(.*)"`, "m"))?.[1];

/** A rule has an id too, but only below the first table. */
export const idOf = (text: string): string | undefined => text.split(/^\s*\[/m)[0]?.match(/^\s*["']?id["']?\s*=\s*["'](.*?)["']/im)?.[1];

export const STARTERS = Object.values(EXAMPLES).map((text) => ({ name: valueOf("name", text) ?? "", description: valueOf("description", text), text }));

/** An id that the map does not use yet. */
function freeId(text: string): string {
  let number = 1;
  while (text.includes(`"rule-${number}"`)) number++;
  return `rule-${number}`;
}

export const newRule = (text: string, owner: string): string => `
[[rule]]
id = "${freeId(text)}"
text = "A release is published only after a second look."
response = "ask"  # stop, ask or nudge
owner = ${JSON.stringify(owner)}  # a title or an email
programs = ["npm"]  # or tools, paths, hosts
when = 'commands.exists(c, "publish" in c.args)'
`;

export function blankMap(name: string, owner: string): string {
  const id = name.normalize("NFKD").toLowerCase().match(/[a-z0-9\p{M}]+/gu)?.join("-").replace(/\p{M}/gu, "") || "new-map";
  return `format = 1\nid = "${id}"\nname = ${JSON.stringify(name)}\n${newRule("", owner)}`;
}
