import { catalogue, type ModelListing } from "../data/catalogue";
import { unpackSeries } from "../data/pack";
import { fetchFile, remembered } from "../data/site";
import { loadModel, type Model } from "./engine";

const LABELS: Record<string, string> = {
  pretrained: "Pretrained",
  walk: "Random walk",
  lstm: "LSTM",
  gru: "GRU",
  "conv-lstm": "Conv-LSTM",
  seq2seq: "Seq2seq",
  direction: "Direction",
};

export const modelLabel = (name: string): string => (Object.hasOwn(LABELS, name) ? LABELS[name] : name);

/** The published models that can forecast a symbol, the default first and the baseline last. */
export function modelsFor(symbol: string): ModelListing[] {
  const usable = catalogue.value.models.filter((model) => (model.symbol ?? symbol) === symbol);
  return usable.toSorted((a, b) => Number(a.name === "walk") - Number(b.name === "walk"));
}

const opened = remembered<Model>(Infinity);

/** A published model. It loads once, and stays loaded. */
export function openModel({ name, folder, extras }: ModelListing): Promise<Model> {
  return opened(`${folder} ${extras}`, async () => {
    const series = extras ? unpackSeries(await (await fetchFile(extras)).arrayBuffer()) : [];
    return loadModel(name, async (file) => (await fetchFile(`${folder}/${file}`)).blob(), series);
  });
}

/** A bundle from disk. Call `disposeModel` when done with it. */
export function openModelFiles(name: string, files: File[]): Promise<Model> {
  return loadModel(name, async (wanted) => {
    const file = files.find((candidate) => candidate.name === wanted);
    if (!file) throw new Error(`${wanted} is missing. Choose all the files in the model's folder.`);
    return file;
  });
}
