import { untrack } from "svelte";

const SETTLE_MS = 700;

const unscrolledTop = (element: Element | null): number => (element instanceof HTMLElement ? element.offsetTop + unscrolledTop(element.offsetParent) : 0);

/** Buttons that have just slid under the finger must not take a tap that was meant for others. */
export class Steady {
  isSteady = $state(false);
  #wasPressedSteady = false;

  /** Attach it to the buttons' container. It is attached again, and so waits again, when their `meaning` changes. */
  watch(meaning: () => unknown) {
    return (element: HTMLElement) => {
      meaning();
      const page = element.closest(".page") ?? document.body;
      let timer: ReturnType<typeof setTimeout>;
      let last = { top: NaN, height: 0 };
      const unsettle = () => {
        this.isSteady = this.#wasPressedSteady = false;
        clearTimeout(timer);
        timer = setTimeout(() => (this.isSteady = true), SETTLE_MS);
      };
      const measure = () => {
        const now = { top: unscrolledTop(element), height: page.scrollHeight };
        // A page that gets shorter may scroll back by itself, which moves even what is above the change.
        if (!(Math.abs(now.top - last.top) < 2) || now.height < last.height) unsettle();
        last = now;
      };
      const press = () => (this.#wasPressedSteady = this.isSteady);
      const [resized, changed] = [new ResizeObserver(measure), new MutationObserver(measure)];
      resized.observe(page);
      changed.observe(document.body, { childList: true, subtree: true });
      addEventListener("pointerdown", press, true);
      untrack(unsettle);
      return () => {
        clearTimeout(timer);
        resized.disconnect();
        changed.disconnect();
        removeEventListener("pointerdown", press, true);
      };
    };
  }

  /** A finger that came down before the buttons moved was not aiming at them. A key or a screen reader has no aim. */
  meant(click: MouseEvent): boolean {
    return this.isSteady && (click.detail === 0 || this.#wasPressedSteady);
  }
}
