export function describe(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1);
}

/** A value that is fetched. It keeps the last one while it loads, and a slow old answer never replaces a newer one. */
export class Loaded<T> {
  value = $state.raw<T>();
  error = $state<string>();
  #latest = 0;

  async load(fetching: Promise<T>): Promise<void> {
    const turn = ++this.#latest;
    try {
      const value = await fetching;
      if (turn === this.#latest) [this.value, this.error] = [value, undefined];
    } catch (error) {
      if (turn === this.#latest) this.error = describe(error);
    }
  }
}

/** Something that the person asked for: it is busy while it runs, and keeps its error for showing. */
export class Task {
  busy = $state(false);
  error = $state<string>();

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    [this.busy, this.error] = [true, undefined];
    try {
      await work();
    } catch (error) {
      this.error = describe(error);
    } finally {
      this.busy = false;
    }
  }
}
