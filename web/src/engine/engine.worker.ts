import { expose } from "comlink";
import type { Bundle } from "./bundle";
import { backendOrder, prefetch } from "./choice";

const graphs = import("./graphs");

let started: Promise<void> | undefined;

/** `search` is the page's query string, which may force a back end, or half precision as TF.js spells it. */
async function start(search: string) {
  const query = new URLSearchParams(search);
  const order = backendOrder(query.get("backend"));
  prefetch(order[0]);
  await (await graphs).start(order, query.get("tfjsflags") === "WEBGL_FORCE_F16_TEXTURES:true");
}

const engine = {
  start: (search: string) => (started ??= start(search)),
  load: async (id: number, bundle: Bundle) => (await graphs).load(id, bundle),
  predict: async (id: number, inputs: Float32Array[]) => (await graphs).predict(id, inputs),
  unload: async (id: number) => (await graphs).unload(id),
};

export type Engine = typeof engine;
expose(engine);
