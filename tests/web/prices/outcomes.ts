/** Lets the Python tests put their files through the site's reader. Each line of input is a list of jobs. */
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import type { ReadOptions } from "../../../web/src/prices/read";
import { outcome } from "./outcome";

type Job = [path: string, options: ReadOptions];

function run([path, options]: Job) {
  const lastModified = Math.floor(statSync(path).mtimeMs);
  const file = new File([readFileSync(path)], basename(path), { lastModified });
  // A crash fails its own test, and leaves the reader running for the others.
  return outcome(file, options).catch((error: Error) => ({ crash: error.stack }));
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await Promise.all((JSON.parse(line) as Job[]).map(run))));
}
