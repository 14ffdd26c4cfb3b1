/** Run a benchmark that is written in the site's TypeScript: `node benchmarks/portfolio/run.js FILE.ts [INPUT.json]`. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { argv, stdout } from "node:process";
import { pathToFileURL } from "node:url";
import { build } from "vite";

const [entry, input] = argv.slice(2);
const outDir = mkdtempSync(join(tmpdir(), "portfolio-"));
const lib = { entry, formats: ["es"], fileName: () => "built.mjs" };
await build({ configFile: "vitest.config.ts", logLevel: "error", build: { lib, outDir } });
const { default: run } = await import(pathToFileURL(join(outDir, "built.mjs")));
rmSync(outDir, { recursive: true });
stdout.write(`${JSON.stringify(run(input && JSON.parse(readFileSync(input, "utf8"))))}\n`);
