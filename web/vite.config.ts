import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { sizeBudget } from "./build/budget.ts";
import { licences, workerLicences } from "./build/licences.ts";
import { contentSecurityPolicy } from "./build/policy.ts";
import { shippedContent } from "./build/shipped.ts";
import { themeFirst } from "./build/themeFirst.ts";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const pages = readdirSync(here(".")).filter((name) => name.endsWith(".html"));

/** Files that something outside the build links to keep their names: the admin's look, the service worker. */
const STABLE = { theme: here("src/ui/styles/admin.css"), sw: here("src/pages/sw.ts") };

export default defineConfig({
  base: "./",
  resolve: { alias: { "@spec": here("../backend/tickercast/spec") } },
  plugins: [
    contentSecurityPolicy(),
    licences([here("../node_modules/@fontsource-variable/inter")]),
    shippedContent(here("../models")),
    themeFirst(),
    sizeBudget(350_000),
  ],
  worker: {
    format: "es",
    plugins: () => [workerLicences()],
    rolldownOptions: {
      output: {
        comments: false,
        // Safari runs a worker's entry again if another chunk imports it, so what they share stands apart.
        codeSplitting: { groups: [{ name: "tfjs", test: /tfjs-core/ }] },
      },
    },
  },
  build: {
    target: "es2023",
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
    rolldownOptions: {
      input: {
        ...Object.fromEntries(pages.map((page) => [page.replace(".html", ""), here(page)])),
        ...STABLE,
      },
      output: {
        entryFileNames: ({ name }) => (name === "sw" ? "sw.js" : "assets/[name]-[hash].js"),
        assetFileNames: ({ names }) =>
          names[0] === "theme.css" ? "theme.css" : "assets/[name]-[hash][extname]",
      },
    },
  },
});
