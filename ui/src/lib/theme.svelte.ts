import { MediaQuery } from "svelte/reactivity";

export const THEMES = ["system", "light", "dark"] as const;

const systemIsDark = new MediaQuery("prefers-color-scheme: dark");

class Theme {
  choice = $state(THEMES.find((theme) => theme === localStorage.getItem("theme")) ?? "system");

  apply(): void {
    localStorage.setItem("theme", this.choice);
    const system = systemIsDark.current ? "dark" : "light";
    document.documentElement.dataset.theme = this.choice === "system" ? system : this.choice;
  }
}

export const theme = new Theme();
