/**
 * Join two histories of one symbol, although a split or a dividend may have rescaled one of them. The twin
 * of prices/joining.py, which joins raw rows. Here they are cleaned.
 */
import rules from "@spec/joining.json";
import {
  type Agreement,
  agreement,
  type Join,
  nextPlaces,
  requireEvidence,
  rowsByDay,
  joinMessage,
  seam,
} from "./agreement";
import { dayNumber, isoDate } from "./calendars";
import { countRows, DATES_NAMED, someOf } from "./messages";
import type { Prices, Repair } from "./prices";
import { recognise } from "./recognising";
import { type Dividend, type Security, securityFrom } from "./security";
import { HUNDREDTHS } from "./units";

export { type Join, JoinError, sameSecurity } from "./agreement";

export interface Joined {
  prices: Prices;
  /** What was joined, rescaled and overruled. */
  note: string;
}

/** Values by day. Of several, the first that knows a day gives it. */
type Column = Map<number, number>;

/**
 * Every date of either. Where both have a date, the one that reaches later wins; in a tie, the `given` one.
 * `isVouched` says that more than a name links the two, such as a source or a file that lists the symbol.
 */
export function joinPrices(old: Prices, given: Prices, answer: Join = "ask", isVouched = false): Joined {
  const [unit, factor] = unitBetween(old, given);
  const fresh = unit ? converted(given, unit, factor) : given;
  const oldLeads = old.days[old.days.length - 1] > fresh.days[fresh.days.length - 1];
  const [leader, other] = oldLeads ? [old, fresh] : [fresh, old];
  const agreed = agreement(old.symbol, leader, other, answer);
  const facts = [stated(old), unit ? fresh.security : stated(fresh)];
  if (answer === "ask" && !agreed.days.length)
    requireEvidence(old.symbol, leader.days, other.days, facts, isVouched);
  const currency = facts[1].currency || old.security.currency;
  const { id } = old.security;
  const days = Int32Array.from(new Set([...leader.days, ...other.days])).sort();
  const combined = (columns: Column[]) =>
    Float64Array.from(days, (day) => columns.find((column) => column.has(day))?.get(day) ?? NaN);
  // A file of closes alone takes nothing away from a day that is known in full.
  const column = (name: "open" | "high" | "low" | "close" | "volume", power = 1) =>
    combined([
      columnOf(leader, leader[name]),
      columnOf(other, other[name], (row) => agreed.scale[row] ** power, agreed.overruled),
    ]);
  const prices: Prices = {
    ...old,
    security: securityFrom(
      { id, currency, dividends: dividends(leader, other, agreed), earnings: fresh.security.earnings },
      leader.security,
      other.security,
    ),
    source: fresh.source,
    repairs: stillTrue([...other.repairs, ...leader.repairs], days[days.length - 1]),
    days,
    open: column("open"),
    high: column("high"),
    low: column("low"),
    close: column("close"),
    adjClose: combined(adjusted(leader, other, agreed)),
    volume: column("volume", -1),
  };
  // A few rows without a dividend don't show that a long history paid none.
  const longer = other.days.length > leader.days.length ? other : leader;
  if (!longer.security.dividends && !prices.security.dividends?.length) prices.security.dividends = null;
  for (const header of Object.keys({ ...other.otherColumns, ...leader.otherColumns })) {
    const [ours, theirs] = [leader, other].map(
      ({ otherColumns }) => otherColumns?.[header] ?? new Float64Array(),
    );
    const values = combined([columnOf(leader, ours), columnOf(other, theirs, undefined, agreed.overruled)]);
    prices.otherColumns = { ...prices.otherColumns, [header]: values };
  }
  const said = note(old.symbol, days.length - old.days.length, other.days, agreed);
  return { prices, note: unit ? `${said} ${joinMessage("converted", { unit })}` : said };
}

/** Its security, less a currency that cleaning may only have guessed from the symbol and the dates. */
function stated({ symbol, days, security }: Prices): Security {
  return security.currency === recognise(symbol, days, {}).currency
    ? { ...security, currency: "" }
    : security;
}

/**
 * The old prices' unit and the factor that brings the fresh ones to it, if one is in pence and one in pounds.
 * A rise by a hundred is otherwise left to be a reverse split, which penny shares do have.
 */
function unitBetween(old: Prices, fresh: Prices): [string, number] {
  const [[here, there], { least, most }] = [seam(old.days, fresh.days), rules.hundredfold];
  const ratio = old.close[here] / fresh.close[there];
  const units = [old.security.currency, fresh.security.currency];
  for (const [hundredth, { currency: whole }] of HUNDREDTHS) {
    if (least < ratio && ratio < most && (units.includes(hundredth) || units.includes(whole)))
      return [hundredth, 100];
    if (least < 1 / ratio && 1 / ratio < most && units[0] === whole) return [whole, 0.01];
  }
  return ["", 1];
}

function converted(prices: Prices, currency: string, factor: number): Prices {
  const [open, high, low, close, adjClose] = (["open", "high", "low", "close", "adjClose"] as const).map(
    (name) => prices[name].map((price) => price * factor),
  );
  const paid = prices.security.dividends?.map(({ date, amount }) => ({ date, amount: amount * factor }));
  return {
    ...prices,
    open,
    high,
    low,
    close,
    adjClose,
    security: { ...prices.security, currency, dividends: paid ?? null },
  };
}

/** The leader's payments, after those that only the other's rows can know of, on the leader's scale. */
function dividends(leader: Prices, other: Prices, { scale }: Agreement): Dividend[] | null {
  const [ours, theirs] = [leader.security.dividends, other.security.dividends];
  if (!theirs) return ours;
  const kept = theirs.filter(({ date }) => !ours || date < isoDate(leader.days[0]));
  const places = nextPlaces(
    other.days,
    Int32Array.from(kept, ({ date }) => dayNumber(date)),
  );
  const scaled = kept.map(({ date, amount }, at) => ({ date, amount: amount * scale[places[at]] }));
  const byDate = new Map([...scaled, ...(ours ?? [])].map((one) => [one.date, one]));
  return [...byDate.values()].sort((a, b) => a.date.localeCompare(b.date));
}

function columnOf(
  { days }: Prices,
  values: Float64Array,
  scale: (row: number) => number = () => 1,
  without: number[] = [],
): Column {
  const entries = Array.from(days, (day, row) => [day, values[row] * scale(row)] as const);
  const column = new Map(entries.filter(([, value]) => !Number.isNaN(value)));
  for (const day of without) column.delete(day);
  return column;
}

/** One adjusted close with no step where the two meet, on the scale of the leader's last day. */
function adjusted(leader: Prices, other: Prices, agreed: Agreement): Column[] {
  const [ours, theirs] = [leader.adjClose, other.adjClose];
  if (!agreed.days.length) {
    const [here, there] = seam(leader.days, other.days);
    const isAdjustedToItsEnd = theirs[there] === other.close[there];
    const factor = isAdjustedToItsEnd ? ours[here] / leader.close[here] : 1;
    return [columnOf(leader, ours), columnOf(other, theirs, (row) => agreed.scale[row] * factor)];
  }
  const [ourRows, theirRows] = [rowsByDay(leader), rowsByDay(other)];
  const links = agreed.days.map((day) => ours[ourRows.get(day) ?? 0] / theirs[theirRows.get(day) ?? 0]);
  const linksOn = ({ days }: Prices) => nextPlaces(agreed.days, days).map((place) => links[place]);
  const isPlain = ({ close, adjClose }: Prices) => close.every((value, row) => value === adjClose[row]);
  if (isPlain(leader) && !isPlain(other)) {
    // Only the other knows of dividends, so the leader's rows are put on its curve.
    const [last, own] = [links[links.length - 1], linksOn(leader)];
    return [
      columnOf(other, theirs, () => last, agreed.overruled),
      columnOf(leader, ours, (row) => last / own[row]),
    ];
  }
  const scales = linksOn(other);
  return [columnOf(leader, ours), columnOf(other, theirs, (row) => scales[row])];
}

/** A day that was left out as unfinished is no longer missing once the rows reach it. */
function stillTrue(repairs: Repair[], last: number): Repair[] {
  const distinct = new Map(repairs.map((repair) => [`${repair.kind} ${repair.date}`, repair]));
  return [...distinct.values()].filter(({ kind, date }) => kind !== "unfinished" || date > isoDate(last));
}

function note(symbol: string, added: number, otherDays: Int32Array, agreed: Agreement): string {
  const { days, overruled, scale } = agreed;
  const shared = countRows(days.length + overruled.length);
  const parts = [joinMessage("joined", { symbol, added: countRows(added), shared })];
  const last = scale.findLastIndex((value) => value !== 1);
  if (last >= 0)
    parts.push(
      joinMessage("rescaled", { date: isoDate(otherDays[last]), scale: +scale[last].toPrecision(4) }),
    );
  if (overruled.length) {
    const dates = someOf(overruled.slice(0, DATES_NAMED).map(isoDate), overruled.length);
    parts.push(joinMessage("overruled", { rows: countRows(overruled.length), dates }));
  }
  return parts.join(" ");
}
