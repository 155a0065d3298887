// What a new map begins as.
const EXAMPLES = import.meta.glob<string>("../../../../examples/maps/*.toml", { query: "?raw", import: "default", eager: true });

const valueOf = (key: string, text: string): string | undefined => text.match(new RegExp(`^${key} *= *"(.*)"`, "m"))?.[1];

/** A rule has an id too, but only below the first table. */
export const idOf = (text: string): string | undefined => text.split(/^\s*\[/m)[0]?.match(/^\s*["']?id["']?\s*=\s*["'](.*?)["']/im)?.[1];

export const STARTERS = Object.values(EXAMPLES).map((text) => ({ name: valueOf("name", text) ?? "", description: valueOf("description", text), text }));

/** Names of routes and of Handrail's own map. */
const RESERVED = ["lint", "try", "builtin"];

/** In the name's own script, and different from every id that is `taken`. The server allows 100 bytes. */
function mapId(name: string, taken: string[]): string {
  const plain = name.normalize("NFKD").replace(/(\p{Script=Latin})\p{M}+/gu, "$1").normalize("NFC").toLowerCase();
  const letters = [...(plain.replace(/(?!\p{Alphabetic})\p{M}/gu, "").match(/[\p{Alphabetic}\p{N}]+/gu)?.join("-") ?? "map")];
  while (new Blob(letters).size > 90) letters.pop();
  const [stem, used] = [letters.join(""), [...RESERVED, ...taken.map((id) => id.toLowerCase())]];
  let id = stem;
  for (let number = 2; used.includes(id); number++) id = `${stem}-${number}`;
  return id;
}

export const blankMap = (name: string, taken: string[]): string => `format = 1\nid = "${mapId(name, taken)}"\nname = ${JSON.stringify(name)}\n`;
