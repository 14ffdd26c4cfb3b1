import { computed, signal } from "@preact/signals";
import { catalogue, type ModelListing } from "./catalogue";
import { fetchModel, usableModels } from "./published";
import { loadModel, type Model } from "../engine/engine";

const LABELS: Record<string, string> = {
  pretrained: "Standard model",
  walk: "Random walk",
  lstm: "LSTM",
  gru: "GRU",
  "conv-lstm": "Conv-LSTM",
  seq2seq: "Seq2seq",
  direction: "Direction",
};

export const modelLabel = (name: string): string => (Object.hasOwn(LABELS, name) ? LABELS[name] : name);

/** Bundles opened from disk, each under a name of its own. They are offered for every symbol. */
export const diskModels = signal<Model[]>([]);

const diskListings = computed(
  () =>
    new Map<ModelListing, Model>(
      diskModels.value.map((model) => [{ name: model.name, symbol: null, folder: "" }, model]),
    ),
);

/** The models that can forecast a symbol, the default first. */
export const modelsFor = (symbol: string): ModelListing[] => [
  ...usableModels(catalogue.value.models, symbol),
  ...diskListings.value.keys(),
];

export const openModel = async (listing: ModelListing): Promise<Model> =>
  diskListings.peek().get(listing) ?? fetchModel(listing);

/** A bundle from disk. Call `disposeModel` when done with it. */
export function openModelFiles(name: string, files: File[]): Promise<Model> {
  return loadModel(name, async (wanted) => {
    const file = files.find((candidate) => candidate.name === wanted);
    if (!file) throw new Error(`${wanted} is missing. Choose all the files in the model's folder.`);
    return file;
  });
}
