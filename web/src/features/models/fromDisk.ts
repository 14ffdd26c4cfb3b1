/** Other people's models. They stay until the page is closed, and are offered wherever a model is chosen. */
import type { ExtraSeries } from "../../prices/prices";
import { disposeModel, type Model } from "../../engine/engine";
import { diskModels, openModelFiles } from "../../store/models";
import { isDate } from "../../engine/cardScores";
import { bundleFiles } from "./bundleFiles";

/** Any looser, and passing the test vectors would say little. */
const LOOSEST_TOLERANCE = 1e-4;

/** The suffix keeps it from passing for one of the site's own. */
function freeName(base: string): string {
  const isTaken = (name: string) => diskModels.value.some((model) => model.name === name);
  let name = `${base} (from disk)`;
  for (let copy = 2; isTaken(name); copy++) name = `${base} (from disk, ${copy})`;
  return name;
}

function faultOf({ card: { family, cutoff, extras, test_vectors: vectors } }: Model): string | undefined {
  if (![family, ...extras].every((name) => typeof name === "string"))
    return "its family or a series has no name";
  if (cutoff !== null && !isDate(cutoff)) return "its cutoff is not a date, so it can't be judged fairly";
  if (!(vectors.tolerance <= LOOSEST_TOLERANCE)) return "its test vectors are too loose to prove anything";
}

/** Open a bundle if it gives the results on its card. */
export async function openFromDisk(chosen: File[]): Promise<Model> {
  const { folder, files } = await bundleFiles(chosen);
  const loaded = await openModelFiles(folder, files);
  const fault = faultOf(loaded);
  if (fault) {
    await disposeModel(loaded);
    throw new Error(`The model's card can't be used: ${fault}. Export the model again.`);
  }
  const model = { ...loaded, name: freeName((folder || loaded.card.family).slice(0, 40)) };
  diskModels.value = [...diskModels.value, model];
  return model;
}

export function giveExtras({ id }: Model, extras: ExtraSeries[]): void {
  diskModels.value = diskModels.value.map((model) => (model.id === id ? { ...model, extras } : model));
}

export function closeModel(closed: Model): Promise<void> {
  diskModels.value = diskModels.value.filter(({ id }) => id !== closed.id);
  return disposeModel(closed);
}
