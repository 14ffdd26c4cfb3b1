import type { ExtraSeries } from "../../prices/prices";
import { readSeries } from "../../prices/read";

/** A file of ^GSPC is usually called GSPC.csv. */
const bare = (name: string) => name.replace(/^\^/, "").toUpperCase();

/** The extra series that a model's card calls `name`, from a file that the user chose for it. */
export async function seriesFromFile(name: string, file: File): Promise<ExtraSeries> {
  const all = await readSeries(file);
  const found = all.length === 1 ? all[0] : all.find((series) => bare(series.name) === bare(name));
  if (found) return found;
  throw new Error(`${file.name} holds several series, and none is called ${name}. Choose a file of ${name}.`);
}
