// Joins two changes to one map, rule by rule, so that a text which was begun before the live version drops none of it.
const HEADING = /^\s*(?:\[\[\s*(rule|mapping)\s*\]\]|\[\s*(fields)\s*\])/i;

const valueOf = (key: string, block: string): string =>
  block.match(new RegExp(`^\\s*["']?${key}["']?\\s*=\\s*(["'].*?["']|\\[[^\\]]*\\])`, "im"))?.[1]?.replace(/["'[\]]/g, "").trim() ?? "";

/** The map's top and each of its tables, with the comments above it, under a name that a person would give it. */
function blocksOf(text: string): Map<string, string> {
  let current = { kind: "top", lines: [] as string[] };
  const found = [current];
  for (const line of text.replace(/^\uFEFF/, "").split(/\r?\n/)) {
    const heading = line.match(HEADING);
    if (heading) {
      const comments = current.lines.splice(current.lines.findLastIndex((above) => !above.trimStart().startsWith("#")) + 1);
      found.push(current = { kind: (heading[1] ?? heading[2] ?? "").toLowerCase(), lines: comments });
    }
    current.lines.push(line);
  }
  const blocks = new Map<string, string>();
  for (const { kind, lines } of found) {
    const block = lines.join("\n").trim();
    let name = kind === "rule"
      ? `the rule ${valueOf("id", block)}`
      : kind === "mapping"
      ? `the mapping of ${valueOf("apps", block)} ${valueOf("tools", block)}`
      : `the map’s ${kind}`;
    while (blocks.has(name)) name += " (again)";
    if (block) blocks.set(name, block);
  }
  return blocks;
}

const CLASH = Symbol();

/** What is left of one part once both changes are made. */
function either<T>(base: T, mine: T, theirs: T): T | typeof CLASH {
  if (mine === base || mine === theirs) return theirs;
  return theirs === base ? mine : CLASH;
}

/** Both have changed it, which is no clash if they have changed different lines of it. */
function byLine(...blocks: (string | undefined)[]): string | typeof CLASH {
  const [base, mine, theirs] = blocks.map((block) => block?.split("\n"));
  if (!base || mine?.length !== base.length || theirs?.length !== base.length) return CLASH;
  const lines = base.map((line, index) => either(line, mine[index], theirs[index]));
  return lines.includes(CLASH) ? CLASH : lines.join("\n");
}

/** Where the two clash, `theirs` counts, and `mine` is kept below it as comments. */
export function merge(...texts: [base: string, mine: string, theirs: string]): { text: string; clashes: string[] } {
  const [base, mine, theirs] = [blocksOf(texts[0]), blocksOf(texts[1]), blocksOf(texts[2])];
  const names = [...mine.keys()];
  let place = 0;
  for (const name of theirs.keys()) {
    if (!names.includes(name)) names.splice(place, 0, name);
    place = names.indexOf(name) + 1;
  }
  const clashes: string[] = [];
  const blocks = names.map((name) => {
    const sides = [base.get(name), mine.get(name), theirs.get(name)] as const;
    const whole = either(...sides);
    const joined = whole === CLASH ? byLine(...sides) : whole;
    if (joined !== CLASH) return joined;
    clashes.push(name);
    const yours = sides[1] ? `# Yours, which clashes with the live version:\n${sides[1].replace(/^/gm, "# ")}` : undefined;
    return [sides[2], yours].filter(Boolean).join("\n\n");
  });
  return { text: `${blocks.filter(Boolean).join("\n\n")}\n`, clashes };
}

/** The ids of the rules that `before` has and `after` lacks. */
export function removedRules(before: string, after: string): string[] {
  const kept = blocksOf(after);
  return [...blocksOf(before)].filter(([name]) => name.startsWith("the rule ") && !kept.has(name)).map(([, block]) => valueOf("id", block));
}
