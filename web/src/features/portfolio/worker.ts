import { inWorker } from "../../support/inWorker";
import type { Work } from "./portfolio.worker";

export const inBackground = inWorker<Work>(
  () => new Worker(new URL("./portfolio.worker.ts", import.meta.url), { type: "module" }),
);
