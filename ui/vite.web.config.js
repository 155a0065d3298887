// The team server's pages, which handrail-server embeds.
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

import window from "./vite.config.js";

export default defineConfig({
  root: "web",
  plugins: [svelte({ configFile: "../svelte.config.js" })],
  build: { ...window.build, outDir: "../dist-web", emptyOutDir: true },
});
