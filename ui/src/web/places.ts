/** A phone's bar has room for these. */
export const FIRST = [["asks", "Asks", "inbox"], ["offers", "Offers", "plan"], ["rules", "Rules", "rules"], ["activity", "Activity", "activity"]] as const;

export const REST = [
  ["tools", "Tools", "tools"],
  ["agents", "Agents", "agents"],
  ["members", "Members", "members"],
  ["keys", "Keys", "keys"],
  ["settings", "Settings", "settings"],
] as const;
