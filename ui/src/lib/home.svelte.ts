/** The user's home folder. The window knows it; the team's pages show many people's paths, and leave it empty. */
export const home = $state({ path: "" });

/** With `~` for the user's home, in a path or a message. */
export function short(text: string): string {
  if (!home.path) return text;
  return text === home.path ? "~" : ` ${text}`.replaceAll(` ${home.path}/`, " ~/").slice(1);
}
