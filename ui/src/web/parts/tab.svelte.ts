/** How many asks wait for this person. It leads the tab's title. */
export const tab = $state({ waiting: 0 });

export const tabTitle = (page: string): string => `${tab.waiting > 0 ? `(${tab.waiting}) ` : ""}${page} · Handrail`;
