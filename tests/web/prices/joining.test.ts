import { expect, test } from "vitest";
import { type Security, securityFrom } from "../../../web/src/prices/security";
import { dayNumber } from "../../../web/src/prices/calendars";
import { type Join, JoinError, joinPrices, sameSecurity } from "../../../web/src/prices/joining";
import type { Prices } from "../../../web/src/prices/prices";
import cases from "../../cases/joining.json";

function pricesOf(given: {
  start: number;
  close: number[];
  adjClose?: number[];
  volume?: number[];
  security?: Partial<Security>;
}): Prices {
  const unknown = Float64Array.from(given.close, () => NaN);
  return {
    ...{ symbol: "DEMO", security: securityFrom(given.security), source: "", repairs: [] },
    ...{ open: unknown, high: unknown, low: unknown },
    days: Int32Array.from(given.close, (_, row) => dayNumber("2024-01-01") + given.start + row),
    close: Float64Array.from(given.close),
    adjClose: Float64Array.from(given.adjClose ?? given.close),
    volume: Float64Array.from(given.volume ?? unknown),
  };
}

test.each(cases)("$name", (given) => {
  const join = () =>
    joinPrices(pricesOf(given.old), pricesOf(given.new), given.answer as Join | undefined, given.vouched);
  if (given.same !== undefined)
    expect(sameSecurity(pricesOf(given.old), pricesOf(given.new))).toBe(given.same);
  if (given.refused) {
    expect(join).toThrow(JoinError);
    expect(join).toThrow(given.refused);
    return;
  }
  const { prices, note } = join();
  for (const name of ["close", "adjClose", "volume"] as const) {
    const expected = given[name]?.map((value): unknown => (value ? expect.closeTo(value, 2) : NaN));
    if (expected) expect([...prices[name]]).toEqual(expected);
  }
  expect(prices.security.currency).toBe(given.currency ?? prices.security.currency);
  expect(prices.security.dividends?.map(({ amount }) => amount)).toEqual(given.dividends);
  expect(note).toBe(given.note ?? note);
});
