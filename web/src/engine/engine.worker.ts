import { expose } from "comlink";
import { type Setup, startBackend } from "./backends";
import type { Bundle } from "./bundle";

const graphs = import("./graphs");

const engine = {
  start: (setup: Setup) => startBackend(setup),
  load: async (id: number, bundle: Bundle) => (await graphs).load(id, bundle),
  rehearse: async (id: number, size: number) => (await graphs).rehearse(id, size),
  predict: async (id: number, inputs: Float32Array[]) => (await graphs).predict(id, inputs),
  unload: async (id: number) => (await graphs).unload(id),
};

export type Engine = typeof engine;
expose(engine);
