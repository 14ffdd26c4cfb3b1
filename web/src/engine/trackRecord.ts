import type { Prices } from "../prices/prices";
import { type Forecast, forecast, type Model } from "./engine";
import { inWorker } from "../support/inWorker";
import type { Judge } from "./record.worker";

/** Ten years. A longer record is cut to its latest days. */
export const MOST_DAYS = 2520;

export type TrackRecord = { forecast: Forecast } & ReturnType<Judge["score"]>;

const records = new WeakMap<Prices, Map<Model, TrackRecord>>();
const ask = inWorker<Judge>(
  () => new Worker(new URL("./record.worker.ts", import.meta.url), { type: "module" }),
);

/** Walk a model over the days since its cutoff, and score what it said. */
export async function trackRecord(model: Model, prices: Prices, signal: AbortSignal): Promise<TrackRecord> {
  const known = records.get(prices) ?? new Map<Model, TrackRecord>();
  records.set(prices, known);
  const done = known.get(model);
  if (done) return done;

  const { cutoff } = model.card;
  const end = prices.days.length - 1;
  const first = Math.max(
    await ask((judge) => judge.firstUnseenRow({ days: prices.days }, cutoff)),
    end - MOST_DAYS,
  );
  const origins = Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);
  const made = await forecast(model, prices, origins, signal);
  const { output, horizons, values, sigmas, multipliers } = made;
  const scored = await ask((judge) =>
    judge.score(prices, {
      model: model.name,
      cutoff,
      output,
      horizons,
      origins,
      values,
      sigmas,
      multipliers,
    }),
  );
  const record = { forecast: made, ...scored };
  known.set(model, record);
  return record;
}
