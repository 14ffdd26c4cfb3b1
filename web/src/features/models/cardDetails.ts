/** Reads a model's details from its card, for display. Anyone may have written the card, so a part that is malformed is left out. */
import { reachOf } from "../../forecasts/forecast";
import type { Card } from "../../engine/bundle";
import { isDate, isNumbers } from "../../engine/cardScores";
import { dayOf, formatDay, formatNumber, plural } from "../../ui/format";

const MOST_LAYERS = 200;
const MOST_POINTS = 5000;
const CURVES = { loss: "Training", validation_loss: "Held out" };

const listOf = <T>(value: T[] | undefined): T[] => (Array.isArray(value) ? value : []);

const textOf = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "–");

export const symbolsOf = (card: Card): string[] => listOf(card.symbols).map(textOf);

/** Name, type, output shape and parameters. The batch is left out of the shape. */
export function layersOf(card: Card): string[][] {
  return listOf(card.layers)
    .slice(0, MOST_LAYERS)
    .map((layer) => [
      textOf(layer?.name),
      textOf(layer?.type),
      listOf(layer?.shape as unknown[])
        .slice(1)
        .map((size) => textOf(size ?? "any"))
        .join(" × "),
      formatNumber(layer?.parameters),
    ]);
}

export function curvesOf(card: Card): [name: string, values: number[]][] {
  const length = card.history?.loss?.length;
  return Object.entries(CURVES).flatMap(([key, name]) => {
    const values = card.history?.[key];
    return length && isNumbers(values, length) ? [[name, values.slice(0, MOST_POINTS)]] : [];
  });
}

const duration = (seconds: number) =>
  seconds < 120 ? `${formatNumber(seconds)} s` : `${formatNumber(seconds / 60)} min`;

/** Label, figure and remark. */
export function factsOf(card: Card): [string, string, string][] {
  const { cutoff, window, parameters, seconds, output, extras, trained_at: trainedAt } = card;
  const symbols = symbolsOf(card);
  const source = symbols.length === 1 ? symbols[0] : plural(symbols.length, "symbol");
  const when = isDate(trainedAt) ? ` on ${formatDay(dayOf(trainedAt))}` : "";
  const days = reachOf(card);
  const earnings = card.inputs.coming_reports ? ["earnings dates"] : [];
  const series = extras.map((name, i) => (card.lags?.[i] ? `${name} (a day late)` : name));
  return [
    [
      "Reads",
      plural(window, "day"),
      ["Prices and volume", ...earnings, ...series, ...(card.features ?? [])].join(", "),
    ],
    ["Forecasts", plural(days, "day"), output === "odds" ? "Odds of down, flat and up" : "A range for each"],
    [
      "Learned from",
      symbols.length ? source : "–",
      cutoff ? `Up to ${formatDay(dayOf(cutoff))}` : "Nothing is fitted",
    ],
    [
      "Parameters",
      formatNumber(parameters ?? NaN),
      cutoff && Number.isFinite(seconds) ? `Trained in ${duration(seconds as number)}${when}` : "",
    ],
  ];
}

/** How it was trained, as `name: value`. */
export function settingsOf({ settings, seed }: Card): string[] {
  const all = { ...(typeof settings === "object" ? settings : {}), seed };
  return Object.entries(all).flatMap(([name, value]) => (value == null ? [] : [`${name}: ${textOf(value)}`]));
}
