/** Regressions that are kept on this device, or in a file. */
import { collection } from "./collection";
import { findListing, type Listing, listingWithId } from "./catalogue";
import { idByName } from "./listing";
import { writeUndoably, type WriteResult } from "./undo";
import { COLUMNS, INPUTS, type Specification } from "../regression/examples";
import { formulaOf, type Line, type Settings } from "../regression/line";

const FORMAT = 1;
const LARGEST_FILE = 10_000_000;

export interface Regression extends Specification, Line {
  name: string;
  symbol: string;
  from: string;
  /** The id of the security that it learned from. Those that 2.0 saved have none. */
  securityId?: string;
  /** The latest date among its training rows. */
  cutoff: string;
  settings: Settings;
}

function isValid(regression: Regression): boolean {
  try {
    const { name, symbol, from, cutoff, target, inputs, split, scaling, weights, settings } = regression;
    const scales = [...scaling.inputs, scaling.target].flatMap(({ mean, spread }) => [mean, spread]);
    const { slopes, intercept } = formulaOf(regression);
    const numbers = [...weights, ...scales, ...scaling.root.flat(), ...slopes, intercept, settings.epochs];
    return (
      [name, symbol, from, cutoff].every((text) => typeof text === "string") &&
      COLUMNS.includes(target) &&
      inputs.length > 0 &&
      inputs.every((input) => INPUTS.includes(input) && input !== target) &&
      ["time", "shuffled"].includes(split) &&
      new Set(inputs).size === inputs.length &&
      scaling.inputs.length === inputs.length &&
      weights.length === inputs.length + 1 &&
      numbers.every(Number.isFinite)
    );
  } catch {
    return false;
  }
}

export const regressions = collection<Regression>("regressions", isValid);

/** Save it under its name or, if another has that, under a numbered one. Returns the name. */
export function saveRegression(regression: Regression): string {
  let { name } = regression;
  const isTaken = () => {
    const other = regressions.items.value?.get(name);
    return other && JSON.stringify(formulaOf(other)) !== JSON.stringify(formulaOf(regression));
  };
  for (let copy = 2; isTaken(); copy++) name = `${regression.name} (${copy})`;
  void regressions.change([[name, { ...regression, name }]]);
  return name;
}

export function deleteRegressions(names: string[]): Promise<WriteResult> {
  const label = `Deleted ${names.length > 1 ? `${names.length} regressions` : `the regression “${names[0]}”`}`;
  return writeUndoably(
    label,
    names.map((key) => ({ table: regressions.table, key })),
  );
}

/** The symbol that a regression learned from, if it is on this device. */
export const listingOf = (regression: Regression): Listing | undefined =>
  listingWithId(regression.securityId ?? idByName(regression)) ??
  findListing(regression.symbol, regression.from);

/** Each `formula` repeats its model in the columns' own units, for use in a spreadsheet. */
export function fileOf(chosen: Regression[]): Blob {
  const entries = chosen.map((regression) => ({ ...regression, formula: formulaOf(regression) }));
  const text = JSON.stringify({ format: FORMAT, regressions: entries }, null, 2);
  return new Blob([text], { type: "application/json" });
}

export async function readRegressions(file: File): Promise<Regression[]> {
  const content = await new Response(file.slice(0, LARGEST_FILE)).json().catch(() => undefined);
  if (content?.format > FORMAT) throw new Error(`${file.name} was saved by a newer version of this site.`);
  const found: unknown = content?.format === FORMAT && content.regressions;
  if (Array.isArray(found) && found.length && found.every(isValid)) return found;
  throw new Error(`${file.name} is not a regression from this lab. Choose a file that Download made.`);
}
