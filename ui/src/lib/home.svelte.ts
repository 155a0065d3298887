/** The user's home folder and name. The window knows them; the team's pages are about many people, and leave them empty. */
export const home = $state({ path: "", user: "" });

/** With `~` for the user's home, in a path or a message. */
export function short(text: string): string {
  if (!home.path) return text;
  return text === home.path ? "~" : ` ${text}`.replaceAll(` ${home.path}/`, " ~/").slice(1);
}

/** Only for a name that this machine has recorded: a teammate may have chosen the same one. */
export const nameOrYou = (name: string, you = "you"): string => (home.user && name === home.user ? you : name);
