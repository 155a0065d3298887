import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte()],
  // The window's content security policy allows no data: URLs.
  build: { assetsInlineLimit: 0, target: ["es2022", "safari16"], chunkSizeWarningLimit: 1000 },
});
