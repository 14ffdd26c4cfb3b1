import type { io } from "@tensorflow/tfjs-core";
import { sizeOf } from "../forecasts/signature";
import { sum } from "../support/matrices";
import { type Card, examplesOf, readCard } from "./card";

export type { Card };

/** A model's folder, read into memory. */
export interface Bundle {
  card: Card;
  graph: io.ModelJSON;
  weights: ArrayBuffer;
  /** Test inputs, and then what Python made of them. */
  vectors: Float32Array;
}

export type ReadFile = (name: string) => Promise<Blob>;

async function readJson<T>(read: ReadFile, name: string): Promise<T> {
  const text = await (await read(name)).text();
  try {
    return JSON.parse(text) as T;
  } catch {
    throw new Error(`The model's ${name} is damaged. Export the model again.`);
  }
}

export async function readBundle(read: ReadFile): Promise<Bundle> {
  const [stated, graph] = await Promise.all([
    readJson<unknown>(read, "card.json"),
    readJson<io.ModelJSON>(read, "model.json"),
  ]);
  const card = readCard(stated);
  const shards = graph.weightsManifest?.flatMap((group) => group.paths) ?? [];
  const [vectors, ...weights] = await Promise.all([card.test_vectors.file, ...shards].map(read));
  const shapes = [...Object.values(card.inputs), ...Object.values(card.outputs)];
  if (vectors.size !== 4 * examplesOf(card) * sum(shapes.map(sizeOf))) {
    throw new Error(`The model's ${card.test_vectors.file} is damaged. Export the model again.`);
  }
  const [vectorBytes, weightBytes] = await Promise.all([
    vectors.arrayBuffer(),
    new Blob(weights).arrayBuffer(),
  ]);
  return { card, graph, weights: weightBytes, vectors: new Float32Array(vectorBytes) };
}
