/** Fetches what the site's host has published. It reads nothing of the user's, and stores nothing. */
import { loadModel, type Model } from "../engine/engine";
import type { Prices } from "../prices/prices";
import { cachedLoads, fetchFile } from "../support/site";
import type { Listing } from "./listing";
import { unpackPrices, unpackSeries } from "./pack";

export const FORMAT = 1;

export interface ModelListing {
  /** `pretrained`, `walk` or a family. */
  name: string;
  /** The symbol that it was trained for, or null if it forecasts any. */
  symbol: string | null;
  folder: string;
  /** The file of the extra series that its card names. */
  extras?: string;
}

/** A symbol as the site lists it, with its last three closes. */
export type Published = Omit<Listing, "id"> & { id?: string; closes?: number[] };

export interface PublishedCatalogue {
  format: number;
  title: string;
  opening: string | null;
  symbols: Published[];
  models: ModelListing[];
}

export async function fetchCatalogue(path = "catalogue.json"): Promise<PublishedCatalogue> {
  const loaded = (await (await fetchFile(path, { cache: "no-cache" })).json()) as PublishedCatalogue;
  if (loaded.format !== FORMAT)
    throw new Error("This site was published by another version. Reload the page.");
  return loaded;
}

const packs = cachedLoads<Prices[]>(32);

export async function fetchPrices(file: string, symbol: string): Promise<Prices> {
  const pack = await packs(file, async () => unpackPrices(await (await fetchFile(file)).arrayBuffer()));
  const prices = pack.find((each) => each.symbol === symbol);
  if (!prices) throw new Error(`The prices of ${symbol} are no longer here. Reload the page.`);
  return prices;
}

/** Those of the models that can forecast a symbol, the default first. */
export const usableModels = (models: ModelListing[], symbol: string): ModelListing[] =>
  models
    .filter((model) => (model.symbol ?? symbol) === symbol)
    .sort((a, b) => Number(a.name === "walk") - Number(b.name === "walk"));

const opened = cachedLoads<Model>(Infinity);

/** A model loads once, and stays loaded. */
export const fetchModel = ({ name, folder, extras }: ModelListing): Promise<Model> =>
  opened(`${folder} ${extras}`, async () => {
    const series = extras ? unpackSeries(await (await fetchFile(extras)).arrayBuffer()) : [];
    return loadModel(name, async (file) => (await fetchFile(`${folder}/${file}`)).blob(), series);
  });
