import type { DayAhead } from "../../engine/outlook";
import type { BigDay } from "../../forecasts/bigDays";
import type { QuotedForecast } from "../../forecasts/quoted";
import type { Subject } from "../symbol/subject";

/** A forecast as the page shows it. */
export interface Shown extends Subject, QuotedForecast {
  /** The origin's quoted close. Answers start from `start`. */
  close: number;
  /** As far as the model sees, up to a year. */
  days: DayAhead[];
  bigDays: BigDay[];
  /** Another model's forecast, laid over it. */
  other?: { name: string; days: DayAhead[] };
}

/** What most parts of the page are given: the forecast, and the day of it that the user chose. */
export interface ShownDay {
  shown: Shown;
  ahead: DayAhead;
}

export const isLatest = ({ origin, prices }: Shown): boolean => origin === prices.days.length - 1;
