import type { DayAhead } from "../../engine/outlook";
import type { Subject } from "../symbol/subject";

/** A forecast as the page shows it. */
export interface Shown extends Subject {
  /** The row that it was made from, and that row's quoted close. */
  origin: number;
  close: number;
  days: DayAhead[];
  /** Another model's forecast, laid over it. */
  other?: { name: string; days: DayAhead[] };
}
