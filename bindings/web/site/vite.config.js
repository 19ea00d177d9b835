import { defineConfig } from "vite";

export default defineConfig({
  // The site works from any folder of any host.
  base: "./",
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 2000, license: { fileName: "LICENSE-THIRD-PARTY-SCRIPTS.md" } },
});
