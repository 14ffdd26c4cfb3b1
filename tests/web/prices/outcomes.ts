/** Lets the Python tests put their files through the browser's reader. */
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import type { ReadOptions } from "../../../web/src/prices/read";
import { outcome } from "./outcome";

export const outcomes = (jobs: [path: string, options: ReadOptions][]) =>
  Promise.all(
    jobs.map(([path, options]) => {
      const lastModified = Math.floor(statSync(path).mtimeMs);
      return outcome(new File([readFileSync(path)], basename(path), { lastModified }), options);
    }),
  );
