import fc from "fast-check";
import { expect, test } from "vitest";
import {
  asTyped,
  bothReadings,
  typedNumber,
  typedPercent,
  typedPrice,
} from "../../../web/src/ui/typedNumber";

test.each([
  ["130,5", 125, 130.5],
  ["130.5", 125, 130.5],
  ["$ 130.50", 125, 130.5],
  ["1,305", 1250, 1305],
  ["1,305", 1.25, 1.305],
  ["1.305", 1250, 1305],
  ["1.305,50", 1250, 1305.5],
  ["1 305,5", 1250, 1305.5],
  ["-5%", 200, 190],
  ["+2,5 %", 200, 205],
])("%s beside a last price of %s is %s on any keypad", (text, last, price) => {
  for (const locale of ["en-US", "de-DE"]) expect(typedPrice(text, last, locale)).toBeCloseTo(price, 9);
});

test.each(["", "abc", "0", "-130", "-100%", "1,2,3", "1e999"])("“%s” is no price", (text) => {
  expect(typedPrice(text, 125)).toBeNaN();
});

test("with no size to go by, the keypad decides, and the site's own point is not guessed at", () => {
  expect(typedNumber("10,000", { locale: "en-US" })).toBe(10_000);
  expect(typedNumber("10,000", { locale: "de-DE" })).toBe(10);
  expect(typedNumber("10.000", { locale: "de-DE" })).toBeNaN();
});

test("a number put in a box reads back as itself", () => {
  const sample = fc.tuple(fc.integer({ min: 1, max: 1e9 }), fc.nat(8), fc.constantFrom("en-US", "de-DE"));
  fc.assert(
    fc.property(sample, ([digits, places, locale]) => {
      const value = Number(`${digits}e-${places}`);
      return typedNumber(asTyped(value, locale), { near: value, locale }) === value;
    }),
    { seed: 1 },
  );
});

test("text with two readings gives both, for the box to ask about", () => {
  for (const text of ["1,094", "1.094"]) expect(bothReadings(text)).toEqual([1.094, 1094]);
  for (const text of ["1094", "1,09", "0.125", "1,094.5", "abc"]) expect(bothReadings(text)).toBeUndefined();
});

test.each([
  ["iv", "38", 38],
  ["iv", "0.38%", 0.38],
  ["iv", "0.38", expect.stringMatching(/38%.*0\.38%/)],
  ["interest", "3,875", 3.875],
  ["interest", "0", 0],
  ["interest", "-0.5", -0.5],
  ["interest", "0.04", expect.stringMatching(/4%.*0\.04%/)],
  ["risk", "0,5", 0.5],
  ["risk", "250", expect.stringContaining("100%")],
  ["risk", "soon", expect.stringContaining("100%")],
] as const)("in a box of percent for %s, “%s” is read right or asked about", (name, text, read) => {
  expect(typedPercent(name, text)).toEqual(read);
});
