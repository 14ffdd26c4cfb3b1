import { DAY_MS } from "../prices/calendars";

export { dayNumber as dayOf, isoDate } from "../prices/calendars";

export const BACKEND_NAMES = { webgl: "WebGL", wasm: "WebAssembly", cpu: "plain JavaScript (CPU)" };

const LOCALE = "en-US";
const MINUS = "−";

const formats = new Map<string, Intl.NumberFormat>();

/** Making a formatter costs a hundred times as much as using one. */
function format(value: number, options: Intl.NumberFormatOptions): string {
  if (!Number.isFinite(value)) return "–";
  const key = JSON.stringify(options);
  const formatter =
    formats.get(key) ?? new Intl.NumberFormat(LOCALE, { signDisplay: "negative", ...options });
  formats.set(key, formatter);
  return formatter.format(value).replace("-", MINUS);
}

const digits = (count: number) => ({ minimumFractionDigits: count, maximumFractionDigits: count });

/** Enough decimals to show a small move in a price of this size. */
export function decimalsFor(price: number): number {
  const size = Math.abs(price);
  if (size >= 10 || !size) return 2;
  return Math.min(20, size >= 2 ? 3 : Math.max(4, 3 - Math.floor(Math.log10(size))));
}

/** A price or an amount. `like` is the price whose decimals it should share. */
export function formatMoney(value: number, currency = "", like = value): string {
  const decimals = digits(decimalsFor(like));
  // Intl would show pence (GBp) as pounds.
  if (/^[A-Z]{3}$/.test(currency)) return format(value, { style: "currency", currency, ...decimals });
  return `${format(value, decimals)} ${currency}`.trim();
}

export const formatNumber = (value: number, decimals = 0): string => format(value, digits(decimals));

/** A price for a tight space. In thousands, its cents say nothing. */
export const formatShort = (price: number, like: number): string =>
  formatNumber(price, like < 1000 ? decimalsFor(like) : 0);

export const formatCompact = (value: number): string => format(value, { notation: "compact" });

/** A share: 0.25 is `25%`. */
export const formatPercent = (share: number, decimals = 0): string =>
  format(share, { style: "percent", ...digits(decimals) });

/** An interest rate, with only the decimals that it has: 0.03875 is `3.875%`. */
export const formatRate = (rate: number): string =>
  format(rate, { style: "percent", maximumFractionDigits: 3 });

/** A relative change, with its sign: 0.025 is `+2.5%`. */
export const formatChange = (change: number, decimals = 1): string =>
  format(change, { style: "percent", signDisplay: "exceptZero", ...digits(decimals) });

/** A chance, which is never shown as a certainty. */
export function formatChance(chance: number): string {
  if (chance < 0.01) return "under 1%";
  return chance > 0.99 ? "over 99%" : formatPercent(chance);
}

export const formatBytes = (bytes: number): string =>
  bytes < 1e6 ? `${formatNumber(Math.ceil(bytes / 1e3))} kB` : `${formatNumber(bytes / 1e6, 1)} MB`;

/** `8 Mar 2024`, `Fri 8 Mar 2024` or `8 Mar`. */
export function formatDay(day: number, { weekday = false, year = true } = {}): string {
  const parts = new Date(day * DAY_MS).toUTCString().split(/,? /);
  return [weekday && parts[0], Number(parts[1]), parts[2], year && parts[3]].filter(Boolean).join(" ");
}

/** `8 Mar`, where the year is plain from what stands near it. */
export const formatShortDay = (day: number): string => formatDay(day, { year: false });

/** A number of shares or coins, with only the decimals that it has. */
export const formatQuantity = (value: number): string => format(value, { maximumFractionDigits: 8 });

export const plural = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
