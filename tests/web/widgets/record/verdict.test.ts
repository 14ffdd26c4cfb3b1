import { expect, test } from "vitest";
import type { SymbolContext } from "../../../../web/src/widgets/symbol/context";
import { verdictOf } from "../../../../web/src/widgets/record/verdict";
import type { RangeScores, Scorecard } from "../../../../web/src/judge/scorecard";
import { cases } from "../../../cases/scores.json";

const SOUND: Partial<RangeScores> = {
  verdict: "better",
  failed_band: null,
  vs_walk: 0.94,
  origins: 500,
  coverage: { 80: 0.79, 90: 0.9 },
};

/** Sound at 1 and 5 days, with these changes at 20. */
function scorecard(changes: Partial<RangeScores> = {}, symbols = 1): Scorecard {
  const base = cases[0].scorecard as Scorecard;
  const horizons = base.horizons.slice(0, 3).map((scores) => ({
    ...scores,
    range: { ...scores.range, ...SOUND, ...(scores.horizon === 20 && changes) } as RangeScores,
  }));
  return { ...base, symbols, horizons };
}

function said(record: Scorecard, horizon: number): string {
  const model = { name: "pretrained", card: { cutoff: null, scorecard: scorecard({}, 934) } };
  return verdictOf({ model, prices: { days: [] } } as unknown as SymbolContext, record, horizon).join(" ");
}

test("a sound record is given in plain words", () => {
  expect(said(scorecard(), 20)).toMatch(
    /^The 80% ranges have held 79% of the time\. They have been 6% more accurate/,
  );
});

test.each([1, 20])("a band that failed at 20 days comes first, when %d are shown", (horizon) => {
  const failed = scorecard({ verdict: "too narrow", failed_band: 90, coverage: { 80: 0, 90: 0 } });
  expect(said(failed, horizon)).toMatch(
    /^Its ranges have been too narrow: 20 days ahead, the 90% range held 0%/,
  );
});

test("a gap within luck says so", () => {
  const lucky = scorecard({ verdict: "no different", origins: 22, coverage: { 80: 0.67, 90: 0.85 } });
  expect(said(lucky, 20)).toContain("67% of the time, which could be luck over 22 separate periods");
});

test("with too few periods, the record over all symbols follows", () => {
  const short = scorecard({ verdict: "too little data", origins: 3 });
  expect(said(short, 20)).toMatch(/over 3 separate periods, which is too few to tell\. Over 934 symbols/);
});
