import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    outDir: "../site",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    rolldownOptions: { input: ["index.html", "minifier.html"] },
  },
  worker: { format: "es" },
});
