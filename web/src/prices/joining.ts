/**
 * Two histories of one symbol as one, although a split or a dividend may have rescaled one of them. The twin
 * of prices/joining.py, which joins raw rows. Here they are cleaned.
 */
import { type Agreement, agreement, type Join, nextPlaces, rowsByDay, joinMessage, seam } from "./agreement";
import { isoDate } from "./calendars";
import { countRows, someOf } from "./messages";
import type { Prices, Repair } from "./prices";
import { securityFrom } from "./security";

export { type Join, JoinError } from "./agreement";

const DATES_NAMED = 3;

export interface Joined {
  prices: Prices;
  /** What was joined, rescaled and overruled. */
  note: string;
  /** Whether any of the old history's closes changed. */
  alters: boolean;
}

/** Values by day. Of several, the first that knows a day gives it. */
type Column = Map<number, number>;

/** Every date of either. Where both have a date, the one that reaches later wins; in a tie, `fresh`. */
export function joinPrices(old: Prices, fresh: Prices, answer: Join = "ask"): Joined {
  const oldLeads = old.days[old.days.length - 1] > fresh.days[fresh.days.length - 1];
  const [leader, other] = oldLeads ? [old, fresh] : [fresh, old];
  const agreed = agreement(old.symbol, leader, other, answer);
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
    security: securityFrom({ earnings: fresh.security.earnings }, leader.security, other.security),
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
  for (const header of Object.keys({ ...other.otherColumns, ...leader.otherColumns })) {
    const [ours, theirs] = [leader, other].map(
      ({ otherColumns }) => otherColumns?.[header] ?? new Float64Array(),
    );
    const values = combined([columnOf(leader, ours), columnOf(other, theirs, undefined, agreed.overruled)]);
    prices.otherColumns = { ...prices.otherColumns, [header]: values };
  }
  const alters = !oldLeads && (agreed.overruled.length > 0 || agreed.scale.some((scale) => scale !== 1));
  return { prices, note: note(old.symbol, days.length - old.days.length, other.days, agreed), alters };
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
  const spread = ({ days }: Prices) => nextPlaces(agreed.days, days).map((place) => links[place]);
  const isPlain = ({ close, adjClose }: Prices) => close.every((value, row) => value === adjClose[row]);
  if (isPlain(leader) && !isPlain(other)) {
    // Only the other knows of dividends, so the leader's rows are put on its curve.
    const [last, own] = [links[links.length - 1], spread(leader)];
    return [
      columnOf(other, theirs, () => last, agreed.overruled),
      columnOf(leader, ours, (row) => last / own[row]),
    ];
  }
  const scales = spread(other);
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
