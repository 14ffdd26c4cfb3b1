import contract from "@spec/contract.json";
import { expect, test } from "vitest";
import { covered, outcomesOf, type Forecasts } from "../../../web/src/judge/outcomes";
import { scorecardFrom } from "../../../web/src/judge/scores";
import { isoDate } from "../../../web/src/prices/calendars";
import shared from "../../cases/scores.json";

type Case = (typeof shared.cases)[number];

/** Normal quantiles centred on the hint that the case lists for each row, or odds that lean by it. */
function scripted({ series, rows, step, cutoff, output, trust, spread, wick = NaN, ...more }: Case) {
  const upTo = (length: number) => Array.from({ length }, (_, day) => day + 1);
  const { horizons = upTo(output === "odds" ? 1 : contract.defaultHorizon), bigEvery } = more;
  const { closes, hints } = shared.series[series as keyof typeof shared.series];
  const adjClose = Float64Array.from(closes.slice(0, rows));
  const days = Int32Array.from(adjClose, (_, row) => Date.parse(shared.start) / 86_400_000 + row);
  const origins = [...days.keys()].filter((row) => (row - contract.minRows + 1) % step === 0);
  const values = origins.flatMap((row) => {
    const centre = trust * hints[row];
    if (output === "odds") return [-0.3, 0, 0.3].map((side) => 1 / 3 + Math.tanh(100 * centre) * side);
    return horizons.flatMap((day) =>
      contract.normalScores.map((normal) => centre + spread * Math.sqrt(day) * normal),
    );
  });
  const forecasts = {
    model: "case",
    cutoff,
    output,
    origins,
    horizons,
    values: Float64Array.from(values),
  } as Forecasts;
  if (bigEvery) {
    const coming = origins.flatMap((row) => upTo(horizons[horizons.length - 1]).map((day) => row + day));
    forecasts.multipliers = Float64Array.from(coming, (row) => (row % bigEvery ? 1 : 2));
    forecasts.sigmas = forecasts.multipliers.map((multiplier) => spread * multiplier);
  }
  // Where a case has a wick, a day opens halfway from the close before. Otherwise there are only closes.
  const open = adjClose.map((close, row) => (wick ? (close + adjClose[Math.max(row - 1, 0)]) / 2 : NaN));
  const high = open.map((price, row) => Math.max(price, adjClose[row]) * (1 + wick));
  const low = open.map((price, row) => Math.min(price, adjClose[row]) * (1 - wick));
  return [{ days, open, high, low, close: adjClose, adjClose }, forecasts] as const;
}

const score = (...inputs: ReturnType<typeof scripted>) => scorecardFrom(...inputs, outcomesOf(...inputs));

function roughly(value: unknown): unknown {
  if (typeof value === "number") return expect.closeTo(value, 6);
  if (Array.isArray(value)) return value.map(roughly);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, roughly(part)]));
}

test.each(shared.cases)("the scorecard is the one that Python gives: $name", (each) => {
  expect(score(...scripted(each))).toEqual(roughly(each.scorecard));
});

test("the days after a doubtful split, when its jump was still kept, are not scored", () => {
  const [prices, forecasts] = scripted({ ...shared.cases[0], step: 1, cutoff: null } as Case);
  const split = { kind: "split", date: isoDate(prices.days[40]), message: "", doubtful: true };
  const scored = (repairs: (typeof split)[]) =>
    outcomesOf({ ...prices, repairs } as typeof prices, forecasts)[0].outcomes.map(({ origin }) => origin);
  expect(scored([split])).toEqual(
    scored([{ ...split, doubtful: false }]).filter((row) => row < 40 || row >= 60),
  );
});

test("the misses drawn on a chart are the ones that the coverage counts", () => {
  const inputs = scripted(shared.cases[0]);
  const [{ outcomes }] = outcomesOf(...inputs);
  const misses = outcomes.filter((outcome) => !covered(outcome, 90));
  expect(misses.length).toBeGreaterThan(0);
  expect(1 - misses.length / outcomes.length).toBeCloseTo(
    Number(score(...inputs).horizons[0].range?.coverage[90]),
  );
});
