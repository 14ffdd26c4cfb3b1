/** The question that the address asks, and the prices in it. Each price is also a line on the chart. */
import { signal } from "@preact/signals";
import { expectedMove } from "../../../forecasts/options";
import type { DailyQuantiles } from "../../../forecasts/dailyQuantiles";
import { priceTouched, STOP_CHANCES, touchOdds } from "../../../forecasts/touches";
import type { PriceLine } from "../../../ui/charts/chartData";
import { decimalsFor, formatChance, formatChange, formatMoney } from "../../../ui/format";
import { route } from "../../../navigation/route";
import { setSymbolParams } from "../../../navigation/selection";
import { spansOf } from "../../../navigation/chosenDay";
import type { ForecastViewModel, ForecastDay } from "../../../widgets/forecast/viewModel";

export const QUESTIONS = {
  reach: "Will it get there?",
  trade: "Plan a trade",
};
export type Question = keyof typeof QUESTIONS;

const PRICE_LINES = {
  price: { question: "reach", label: "What if", token: "accent" },
  entry: { question: "trade", label: "Entry", token: "accent" },
  stop: { question: "trade", label: "Stop", token: "down" },
  target: { question: "trade", label: "Target", token: "up" },
} as const;
export type PriceName = keyof typeof PRICE_LINES;
/** NaN where what was typed is no price. With no entry, a trade opens at the price now. */
export type QuestionPrices = Record<Exclude<PriceName, "entry">, number> & { entry?: number };

/** A month's expected move is cut into at least this many steps of a drag. */
const STEPS = 30;

/**
 * The answer follows a drag this often. Faster figures can't be read, and would hold the line back on a slow
 * phone.
 */
const ANSWER_EVERY_MS = 150;

/**
 * A price line that is being dragged. It reaches the address when let go: Safari allows few changes a second.
 */
const dragged = signal<Partial<QuestionPrices>>({});
/** The same, as the answer last took it. */
const answered = signal<Partial<QuestionPrices>>({});
let catchingUp: ReturnType<typeof setTimeout> | undefined;
route.subscribe(() => (dragged.value = answered.value = {}));

function drag(name: PriceName, price: number): void {
  if (dragged.peek()[name] === price) return;
  dragged.value = { [name]: price };
  catchingUp ??= setTimeout(() => {
    catchingUp = undefined;
    answered.value = dragged.peek();
  }, ANSWER_EVERY_MS);
}

/** What every question starts from, worked out once for a forecast. */
export interface Defaults {
  daily: DailyQuantiles;
  /** A round amount that is small beside the price's moves. */
  step: number;
  suggested: QuestionPrices;
}

export interface QuestionState extends ForecastDay, Defaults {
  prices: QuestionPrices;
}

export const rounded = (price: number, step: number): number =>
  Number((Math.max(1, Math.round(price / step)) * step).toPrecision(12));

/** The suggestions are a month's, so that they stay put while the date is changed. */
export function defaultsFor(forecast: ForecastViewModel, daily: DailyQuantiles): Defaults {
  const { start, days } = forecast;
  const month = Math.min(spansOf(forecast.prices).month, days.length);
  const move = start * expectedMove(days[month - 1].quantiles);
  const step = 10 ** Math.max(Math.floor(Math.log10(move / STEPS)), -decimalsFor(start));
  const touched = (side: "below" | "above") => priceTouched(daily, Math.max(...STOP_CHANCES), side, month);
  const [stop, target] = [Math.min(touched("below"), start - step), Math.max(touched("above"), start + step)];
  const price = rounded(start + Math.max(move, 10 * step), 10 * step);
  return {
    daily,
    step,
    suggested: { price, stop: rounded(stop, step), target: rounded(target, step) },
  };
}

export function currentQuestion(): Question {
  const { params } = route.value;
  const named = Object.entries(PRICE_LINES).find(([name]) => params[name])?.[1].question;
  return Object.hasOwn(QUESTIONS, params.ask ?? "") ? (params.ask as Question) : (named ?? "reach");
}

/** A number in the address, which is NaN where its box holds none. */
function numberInAddress(name: string): number | undefined {
  const text = route.value.params[name];
  return text === undefined ? undefined : Number(text) > 0 && Number(text) < Infinity ? Number(text) : NaN;
}

/** Until they are set, the stop and the target keep their distance from the entry. */
function currentPrices(
  { forecast, suggested, step }: ForecastDay & Defaults,
  moved: Partial<QuestionPrices>,
): QuestionPrices {
  const given = (name: PriceName) => moved[name] ?? numberInAddress(name);
  const entry = given("entry");
  const usual = (price: number) => rounded((price * (entry || forecast.start)) / forecast.start, step);
  return {
    price: given("price") ?? suggested.price,
    entry,
    stop: given("stop") ?? usual(suggested.stop),
    target: given("target") ?? usual(suggested.target),
  };
}

export const questionState = (basis: ForecastDay & Defaults): QuestionState => ({
  ...basis,
  prices: currentPrices(basis, answered.value),
});

/**
 * Put numbers in the address. A box that is empty or can't be read stays so: no suggestion takes its place.
 */
function putInAddress(numbers: Record<string, number | undefined>): void {
  const params = Object.entries(numbers).map(([name, value]) => [name, Number.isNaN(value) ? "" : value]);
  setSymbolParams({ ask: currentQuestion(), ...Object.fromEntries(params) }, { replace: true });
}

/** A stop and a target go into the address together, so that a link holds the whole trade. */
export function setPrices(
  { prices: { stop, target } }: QuestionState,
  changed: Partial<QuestionPrices>,
): void {
  putInAddress(
    currentQuestion() === "trade" && !("entry" in changed) ? { stop, target, ...changed } : changed,
  );
}

/** The price lines on the chart. A component that calls this is redrawn on each move of a drag. */
export function priceLinesOf(basis: ForecastDay & Defaults): PriceLine[] {
  const state = { ...basis, prices: currentPrices(basis, dragged.value) };
  const { forecast, ahead, daily, prices, step } = state;
  const onSettle = () => Object.keys(dragged.value).length > 0 && setPrices(state, dragged.value);
  return Object.entries(PRICE_LINES).flatMap(([name, { question, label, token }]) => {
    const value = prices[name as PriceName];
    if (question !== currentQuestion() || !value) return [];
    const onMove = (moved: number) => drag(name as PriceName, rounded(moved, step));
    // After an entry, the odds of a touch from the price now are not the stop's or the target's.
    const remark =
      prices.entry && (name === "stop" || name === "target")
        ? `${formatChange(value / prices.entry - 1)} from the entry`
        : `${formatChance(touchOdds(daily, value, ahead.horizon))} chance of a touch`;
    return {
      label,
      token,
      value,
      remark,
      text: formatMoney(value, "", forecast.start),
      step,
      onMove,
      onSettle,
    };
  });
}
