import { computed, signal } from "@preact/signals";
import { catalogue, type ModelListing } from "./catalogue";
import { unpackSeries } from "./pack";
import { fetchFile, cachedLoads } from "../support/site";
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
export function modelsFor(symbol: string): ModelListing[] {
  const usable = catalogue.value.models.filter((model) => (model.symbol ?? symbol) === symbol);
  usable.sort((a, b) => Number(a.name === "walk") - Number(b.name === "walk"));
  return [...usable, ...diskListings.value.keys()];
}

const opened = cachedLoads<Model>(Infinity);

/** A published model. It loads once, and stays loaded. */
export async function openModel(listing: ModelListing): Promise<Model> {
  const { name, folder, extras } = listing;
  return (
    diskListings.peek().get(listing) ??
    opened(`${folder} ${extras}`, async () => {
      const series = extras ? unpackSeries(await (await fetchFile(extras)).arrayBuffer()) : [];
      return loadModel(name, async (file) => (await fetchFile(`${folder}/${file}`)).blob(), series);
    })
  );
}

/** A bundle from disk. Call `disposeModel` when done with it. */
export function openModelFiles(name: string, files: File[]): Promise<Model> {
  return loadModel(name, async (wanted) => {
    const file = files.find((candidate) => candidate.name === wanted);
    if (!file) throw new Error(`${wanted} is missing. Choose all the files in the model's folder.`);
    return file;
  });
}
