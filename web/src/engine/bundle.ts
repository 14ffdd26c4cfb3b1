import contract from "@spec/contract.json";
import type { io } from "@tensorflow/tfjs-core";

const FORMAT = 2;

export interface Card {
  format: number;
  family: string;
  window: number;
  /** Whether the window counts weekdays, open or not, in place of rows. */
  holidays: boolean;
  extras: string[];
  output: "quantiles" | "odds";
  symbols: string[];
  /** The last date that training touched, or null if nothing was fitted. */
  cutoff: string | null;
  seed?: number;
  settings?: Record<string, unknown>;
  command?: string;
  trained_at?: string;
  seconds?: number;
  parameters?: number;
  layers?: { name: string; type: string; shape: unknown; parameters: number }[];
  history?: Record<string, number[]>;
  scorecard?: unknown;
  test_vectors: { file: string; input_shape: number[]; output_shape: number[]; tolerance: number };
}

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

function check(card: Card): void {
  if (!(card?.format <= FORMAT))
    throw new Error(`The model's card is not of format ${FORMAT}, which this site reads.`);
  const { input_shape: input, output_shape: output } = card.test_vectors ?? {};
  const expected = card.output === "odds" ? [1, 3] : [contract.defaultHorizon, contract.levels.length];
  const isSound =
    Array.isArray(card.extras) &&
    input?.[0] > 0 &&
    input[2] === card.window &&
    `${output?.slice(1)}` === `${expected}`;
  if (!isSound)
    throw new Error("The model's card doesn't describe a tickercast model. Export the model again.");
}

export async function readBundle(read: ReadFile): Promise<Bundle> {
  const [card, graph] = await Promise.all([
    readJson<Card>(read, "card.json"),
    readJson<io.ModelJSON>(read, "model.json"),
  ]);
  check(card);
  const shards = graph.weightsManifest?.flatMap((group) => group.paths) ?? [];
  const [vectors, ...weights] = await Promise.all([card.test_vectors.file, ...shards].map(read));
  const size = (shape: number[]) => shape.reduce((product, length) => product * length);
  if (vectors.size !== 4 * (size(card.test_vectors.input_shape) + size(card.test_vectors.output_shape))) {
    throw new Error(`The model's ${card.test_vectors.file} is damaged. Export the model again.`);
  }
  const [vectorBytes, weightBytes] = await Promise.all([
    vectors.arrayBuffer(),
    new Blob(weights).arrayBuffer(),
  ]);
  return { card, graph, weights: weightBytes, vectors: new Float32Array(vectorBytes) };
}
