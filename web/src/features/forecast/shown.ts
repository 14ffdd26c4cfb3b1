import type { DayAhead } from "../../engine/outlook";
import type { BigDay } from "../../forecasts/bigDays";
import type { Subject } from "../symbol/subject";

/** A forecast as the page shows it. */
export interface Shown extends Subject {
  /** The row that it was made from, and that row's quoted close. */
  origin: number;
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
