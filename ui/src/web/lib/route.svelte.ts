// The address bar. Links are plain links, and following one loads no new document.
function read() {
  const decoded = (part: string) => {
    try {
      return decodeURIComponent(part);
    } catch {
      return part;
    }
  };
  const { pathname, search, hash } = location;
  return { parts: pathname.split("/").filter(Boolean).map(decoded), search, hash: hash.slice(1) };
}

class Route {
  #now = $state.raw(read());
  parts = $derived(this.#now.parts);
  search = $derived(this.#now.search);
  hash = $derived(this.#now.hash);

  constructor() {
    addEventListener("popstate", () => (this.#now = read()));
    addEventListener("click", (event) => {
      const link = event.target instanceof Element ? event.target.closest("a[href^='/']:not([download])") : null;
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      this.go(link.getAttribute("href") ?? "/");
    });
  }

  param(name: string): string {
    return new URLSearchParams(this.search).get(name) ?? "";
  }

  go(to: string): void {
    if (to !== location.pathname + location.search) history.pushState(null, "", to);
    this.#now = read();
  }

  replace(to: string): void {
    history.replaceState(null, "", to);
    this.#now = read();
  }
}

export const route = new Route();

export const link = (...parts: (string | number)[]): string => `/${parts.map(encodeURIComponent).join("/")}`;

/** Leaves out what is empty. */
export const query = (fields: Record<string, string | undefined>): string =>
  Object.entries(fields).flatMap(([name, value]) => (value ? [`${name}=${encodeURIComponent(value)}`] : [])).join("&");
