import { seriesCalled } from "../forecasts/extras";
import type { ExtraSeries } from "../prices/prices";
import { readSeries } from "../prices/read";

/** The extra series that a model's card calls `name`, from a file that the user chose for it. */
export async function seriesFromFile(name: string, file: File): Promise<ExtraSeries> {
  const all = await readSeries(file);
  const found = seriesCalled(name, all);
  if (found) return found;
  const held = all.length === 1 ? all[0].name : "several series";
  throw new Error(
    `${file.name} holds ${held}, and this model needs ${name}. Choose a file of ${name}, named for it.`,
  );
}
