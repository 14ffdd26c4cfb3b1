import contract from "@spec/contract.json";
import { type DailyForecast, dailyForecast } from "../../engine/dailyForecast";
import type { DayAhead } from "../../engine/daysAhead";
import type { Route } from "../../navigation/route";
import { spotIn } from "../../navigation/spot";
import type { Prices } from "../../prices/prices";
import { modelsFor, openModel } from "../../store/models";
import { typedYield, yieldsReady } from "../../store/yields";
import { dayOf } from "../../ui/format";
import type { SymbolContext } from "../symbol/context";

/** A listed symbol's forecast, as the address asks for it. */
export interface ForecastViewModel extends SymbolContext, DailyForecast {
  /** Another model's forecast, laid over it. */
  other?: DailyForecast;
}

/** What most parts of the page are given: the forecast, and the day of it that the user chose. */
export interface ForecastDay {
  forecast: ForecastViewModel;
  ahead: DayAhead;
}

/** The last row on or before a date, but none with too little history. */
function originOf({ days }: Prices, date?: string): number {
  const last = days.length - 1;
  if (!date || Number.isNaN(dayOf(date))) return last;
  return Math.max(
    days.findLastIndex((day) => day <= dayOf(date)),
    Math.min(contract.minRows - 1, last),
  );
}

/** Forecast the open symbol, with the address's look back, price now and model to compare. */
export async function makeViewModel(
  { listing, prices, model }: SymbolContext,
  params: Route["params"],
): Promise<ForecastViewModel> {
  await yieldsReady;
  const options = {
    origin: originOf(prices, params.asof),
    spot: spotIn(params, prices),
    dividendYield: typedYield(listing),
  };
  const own = await dailyForecast(model, prices, options);
  const rival = modelsFor(prices.symbol).find(({ name }) => name === params.compare && name !== model.name);
  return { ...own, listing, other: rival && (await dailyForecast(await openModel(rival), prices, options)) };
}
