/** Regressions that are kept on this device, or in a file. */
import { kept } from "../data/kept";
import { COLUMNS, INPUTS, type Question } from "./examples";
import { formulaOf, type Line, predict } from "./line";
import type { Settings } from "./training";

const FORMAT = 1;
const LARGEST_FILE = 100_000;

export interface Regression extends Question, Line {
  name: string;
  symbol: string;
  from: string;
  /** The latest date among its training rows. */
  cutoff: string;
  settings: Settings;
}

function isSound(regression: Regression): boolean {
  try {
    const { name, symbol, cutoff, target, inputs, split, scaling, weights, settings } = regression;
    return (
      [name, symbol, cutoff].every((text) => typeof text === "string") &&
      COLUMNS.includes(target) &&
      inputs.length > 0 &&
      inputs.every((input) => INPUTS.includes(input) && input !== target) &&
      ["time", "shuffled"].includes(split) &&
      scaling.inputs.length === inputs.length &&
      weights.length === inputs.length + 1 &&
      [...weights, ...scaling.root.flat(), settings.epochs, predict(regression, inputs.map(() => 1))].every(Number.isFinite)
    );
  } catch {
    return false;
  }
}

export const regressions = kept<Regression>("regressions", isSound);

/** Keep it under its name or, if another has that, under a numbered one. Returns the name. */
export function keep(regression: Regression): string {
  let { name } = regression;
  const isTaken = () => {
    const other = regressions.items.value?.get(name);
    return other && JSON.stringify(other.weights) !== JSON.stringify(regression.weights);
  };
  for (let copy = 2; isTaken(); copy++) name = `${regression.name} (${copy})`;
  void regressions.change([[name, { ...regression, name }]]);
  return name;
}

/** `formula` repeats the model in the columns' own units, for use in a spreadsheet. */
export function fileOf(regression: Regression): Blob {
  const content = { format: FORMAT, ...regression, formula: formulaOf(regression) };
  return new Blob([JSON.stringify(content, null, 2)], { type: "application/json" });
}

export async function readRegression(file: File): Promise<Regression> {
  const content = await new Response(file.slice(0, LARGEST_FILE)).json().catch(() => undefined);
  if (content?.format > FORMAT) throw new Error(`${file.name} was saved by a newer version of this site.`);
  if (content?.format === FORMAT && isSound(content)) return content;
  throw new Error(`${file.name} is not a regression from this lab. Choose a file that Download made.`);
}
