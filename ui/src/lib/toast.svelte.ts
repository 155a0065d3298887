/** What just happened, shown for a moment and read out. */
class Toast {
  text = $state("");
  #timer?: ReturnType<typeof setTimeout>;

  say(text: string): void {
    clearTimeout(this.#timer);
    this.text = text;
    this.#timer = setTimeout(() => (this.text = ""), 6000);
  }
}

export const toast = new Toast();
