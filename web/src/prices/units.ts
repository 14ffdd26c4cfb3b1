/** Currencies, and the hundredths of one that some exchanges quote in. The twin of prices/units.py. */
import units from "@spec/units.json";

export const HUNDREDTHS = new Map(Object.entries(units.hundredths));
const SPELLINGS = new Map(Object.entries(units.spellings));
const CODE = new RegExp(units.code);

/** The code of a currency or of its hundredths, or "" if the text is neither. GBp is not GBP. */
export function unitOf(text: string): string {
  if (HUNDREDTHS.has(text)) return text;
  const upper = text.toUpperCase();
  return SPELLINGS.get(upper) ?? (CODE.test(upper) ? upper : "");
}

/** The whole currency of a unit: GBP for GBp. */
export const currencyOf = (unit: string): string => HUNDREDTHS.get(unit)?.currency ?? unit;

/** Convert an amount in this unit to its whole currency. */
export const inWholes = (amount: number, unit: string): number =>
  HUNDREDTHS.has(unit) ? amount / 100 : amount;
