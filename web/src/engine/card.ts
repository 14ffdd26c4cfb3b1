/** card.json: what a model takes and gives, how it was made, and how it has scored. */
import contract from "@spec/contract.json";
import { reachOf } from "../forecasts/forecast";
import type { Signature } from "../forecasts/signature";

const FORMAT = 2;

export interface Card extends Signature {
  format: number;
  family: string;
  window: number;
  /** Whether the window counts weekdays, open or not, in place of rows. */
  holidays: boolean;
  extras: string[];
  /** The days by which training delayed each extra series. Format 1 didn't say. */
  lags: number[] | null;
  /** Columns of the symbol's own prices, whose channels follow those of `extras`. */
  features?: string[];
  /** The last date that training touched, or null if nothing was fitted. */
  cutoff: string | null;
  symbols?: string[];
  seed?: number;
  settings?: Record<string, unknown>;
  command?: string;
  trained_at?: string;
  seconds?: number;
  parameters?: number;
  layers?: { name: string; type: string; shape: unknown; parameters: number }[];
  history?: Record<string, number[]>;
  scorecard?: unknown;
  /** The shapes are those of the first input and the first output. */
  test_vectors: { file: string; input_shape: number[]; output_shape: number[]; tolerance: number };
}

/** The size of the test vectors' batch. */
export const examplesOf = (card: Card): number => card.test_vectors.input_shape[0];

/**
 * Fill in what a card of format 1 left unsaid. Those models took one window of bars, and gave 20 days of
 * quantiles or the next day's odds.
 */
function fromFormat1(card: Card): Card {
  const [days, width] = card.output === "odds" ? [1, 3] : [20, contract.levels.length];
  return {
    ...card,
    inputs: { [card.holidays ? "weekdays" : "bars"]: [5 + 2 * card.extras?.length, card.window] },
    outputs: { [card.output]: [days, width] },
    horizons: Array.from({ length: days }, (_, day) => day + 1),
    levels: contract.levels,
    lags: null,
  };
}

const rises = (values: number[]) => values.every((value, i) => !i || value > values[i - 1]);

function isSound({
  inputs,
  outputs,
  output,
  horizons,
  levels,
  extras,
  lags,
  features = [],
  test_vectors: vectors,
}: Card) {
  const shapes = [...Object.values(inputs), ...Object.values(outputs)];
  return (
    [vectors.input_shape, horizons, ...shapes].every((all) =>
      all.every((n) => Number.isInteger(n) && n > 0),
    ) &&
    `${vectors.input_shape.slice(1)}` === `${shapes[0]}` &&
    rises(horizons) &&
    levels.length > 1 &&
    rises([0, ...levels, 1]) &&
    `${outputs[output]}` === `${[horizons.length, { odds: 3, quantiles: levels.length }[output]]}` &&
    [outputs.spreads, outputs.surges].every((daily) => !daily || daily[0] >= reachOf({ horizons })) &&
    [...extras, ...features].every((name) => typeof name === "string") &&
    (lags === null || (lags.length === extras.length && lags.every((lag) => lag === 0 || lag === 1)))
  );
}

/** Check a parsed card.json, and give it in today's form whichever format it was written in. */
export function readCard(stated: unknown): Card {
  let card = stated as Card;
  if (card?.format > FORMAT) throw new Error("This model was made by a newer tickercast than this site's.");
  try {
    if (card.format === 1) card = fromFormat1(card);
    if (card.format >= 1 && isSound(card)) return card;
  } catch {
    // A part is missing, or of the wrong type.
  }
  throw new Error("The model's card doesn't describe a tickercast model. Export the model again.");
}
