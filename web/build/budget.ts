import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import type { Plugin, Rolldown } from "vite";

/** The page, its chart, the engine, and the back end that answers first. */
const FIRST_FORECAST = ["index", "PriceChart", "engine.worker", "graphs", "wasm"];

/** Fail the build if the JavaScript that may load before the first forecast outgrows `limit` gzipped bytes. */
export function sizeBudget(limit: number): Plugin {
  return {
    name: "size-budget",
    apply: "build",
    writeBundle(_, bundle) {
      const needed = new Map<string, string>();
      const add = (file: Rolldown.OutputChunk | Rolldown.OutputAsset) => {
        if (needed.has(file.fileName)) return;
        const code = file.type === "chunk" ? file.code : file.source.toString();
        needed.set(file.fileName, code);
        // A worker's chunks reach this build as plain assets, so imports are read from the code.
        for (const [, name] of code.matchAll(/(?:from|import)\s*["']\.\/([^"']+\.js)["']/g)) {
          add(bundle[`assets/${name}`]);
        }
      };
      for (const name of FIRST_FORECAST) {
        const pattern = new RegExp(`^assets/${name}-[\\w-]{8}\\.js$`);
        // Other workers have chunks of the same names, so each must be named by code that is counted.
        const isReached = (path: string) =>
          !needed.size || [...needed.values()].some((code) => code.includes(basename(path)));
        const files = Object.values(bundle).filter(
          ({ fileName }) => pattern.test(fileName) && isReached(fileName),
        );
        if (!files.length) this.error(`The size budget names a chunk that the build lacks: ${name}`);
        files.forEach(add);
      }
      const size = [...needed.values()].reduce((sum, code) => sum + gzipSync(code).length, 0);
      const report = `${Math.round(size / 1000)} kB of gzipped JavaScript before the first forecast`;
      if (size > limit) this.error(`${report}; the limit is ${limit / 1000} kB.`);
      this.info(report);
    },
  };
}
