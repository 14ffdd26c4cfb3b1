import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@spec": fileURLToPath(new URL("backend/tickercast/spec", import.meta.url)) } },
  test: { include: ["tests/web/**/*.test.ts"], testTimeout: 60_000 },
});
