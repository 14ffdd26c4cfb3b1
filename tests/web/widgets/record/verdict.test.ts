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
  return verdictOf(
    { model, prices: { symbol: "KO", days: [] } } as unknown as SymbolContext,
    record,
    horizon,
  ).join(" ");
}

test("a sound record is given in plain words", () => {
  expect(said(scorecard(), 20)).toMatch(
    /^For KO, the 80% ranges .* 79% of the time\. They have been 6% more accurate/,
  );
});

test.each([1, 20])("a band that failed at 20 days comes first, when %d are shown", (horizon) => {
  const failed = scorecard({ verdict: "too narrow", failed_band: 90, coverage: { 80: 0, 90: 0 } });
  expect(said(failed, horizon)).toMatch(
    /^Its ranges have been too narrow: 20 days ahead, the 90% range held 0%/,
  );
});

test.each<[string, Partial<RangeScores>]>([
  ["too few periods for a verdict", { verdict: "too little data", origins: 3 }],
  ["a gap that may be chance", { verdict: "no different", origins: 22 }],
])("with %s, the record over all symbols leads, and this one's follows", (_, changes) => {
  const short = scorecard({ ...changes, coverage: { 80: 0.67, 90: 0.85 } });
  expect(said(short, 20)).toMatch(
    /^Across 934 symbols, [^.]* 79% [^.]*\. For KO [^.]* 67%, [^.]*too few months/,
  );
});

test("a failed range is never hidden behind the record over all symbols", () => {
  const failed = scorecard({ verdict: "too narrow", failed_band: 80, coverage: { 80: 0.5, 90: 0.6 } });
  expect(said(failed, 20)).not.toContain("934");
});
