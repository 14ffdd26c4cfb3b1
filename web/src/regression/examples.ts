/** Makes the rows that a regression learns from and is tested on. */
import { randomLcg } from "d3-random";
import type { Prices } from "../prices/prices";

export const COLUMNS = ["open", "high", "low", "close", "volume"] as const;
export type Column = (typeof COLUMNS)[number];
/** `close-1` is yesterday's close. */
export type Input = Column | `${Column}-1`;
export const INPUTS: Input[] = COLUMNS.flatMap((column) => [column, `${column}-1` as const]);

export type Split = "time" | "shuffled";
const TRAINING_SHARE: Record<Split, number> = { time: 0.8, shuffled: 0.5 };
const FEWEST_ROWS = 20;
const SEED = 0.5;

/** What is regressed on what, and how the rows are split. */
export interface Specification {
  target: Column;
  inputs: Input[];
  split: Split;
}

export interface Example {
  day: number;
  inputs: number[];
  target: number;
  /** The guess that needs no model. */
  naive: number;
}

export interface Examples {
  train: Example[];
  test: Example[];
}

export const columnOf = (input: Input): Column => input.replace("-1", "") as Column;

export const nameOf = (input: Input): string =>
  input.endsWith("-1") ? `yesterday's ${columnOf(input)}` : input;

export const hasColumn = (prices: Prices, column: Column): boolean => prices[column].some(Number.isFinite);

export const latestOf = (rows: Example[]): Example => rows.reduce((a, b) => (b.day > a.day ? b : a));

/**
 * The guess to beat. It is the latest value known. Against an older one, a move already made would pass for
 * skill.
 */
export function naiveInput({ target, inputs }: Specification): Input {
  if (target === "volume") return "volume-1";
  return inputs.includes("open") ? "open" : "close-1";
}

/** Read a row's inputs, with yesterday's on today's scale so that a split is not taken for a crash. */
function reader(prices: Prices, input: Input): (row: number) => number {
  const { close, adjClose } = prices;
  const values = prices[columnOf(input)];
  if (!input.endsWith("-1")) return (row) => values[row];
  const power = input === "volume-1" ? -1 : 1;
  return (row) =>
    values[row - 1] * (adjClose[row - 1] / close[row - 1] / (adjClose[row] / close[row])) ** power;
}

function shuffled<T>(items: T[]): T[] {
  const random = randomLcg(SEED);
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

export function examplesOf(prices: Prices, spec: Specification): Examples {
  const { target, inputs, split } = spec;
  if (!inputs.length) throw new Error("Choose at least one column to predict from.");
  const [readTarget, readNaive, ...readInputs] = [target, naiveInput(spec), ...inputs].map((input) =>
    reader(prices, input),
  );
  const rows = Array.from(prices.days, (day, row) => ({
    day,
    inputs: readInputs.map((read) => read(row)),
    target: readTarget(row),
    naive: readNaive(row),
  })).filter((row) => [row.target, row.naive, ...row.inputs].every(Number.isFinite));
  if (rows.length < FEWEST_ROWS) {
    const names = [target, ...inputs].map(nameOf).join(" and ");
    throw new Error(
      `This needs ${FEWEST_ROWS} days with ${names}, and ${prices.symbol} has ${rows.length}. ` +
        "Choose other columns, or open a file that has these.",
    );
  }
  const ordered = split === "time" ? rows : shuffled(rows);
  const cut = Math.round(TRAINING_SHARE[split] * rows.length);
  return { train: ordered.slice(0, cut), test: ordered.slice(cut) };
}
