/**
 * Realign bars whose close is the price at the start of the day, as Yahoo's currency bars are.
 *
 * Such a bar's high and low come after its close, so they give away the next return. The day really ended
 * where the next bar starts.
 */
import { earlyCloses as EARLY } from "@spec/cleaning.json";
import type { Repair } from "../prices";
import { pick, addRepair, rowsWhere, without, type Bars } from "./bars";

/**
 * Give each such bar the next one's start for its close. The last bar takes the open of a later row of
 * `raw`, such as today's. Without one it is left out.
 */
export function realignEarlyCloses(bars: Bars, raw: Bars, repairs: Repair[]): Bars {
  const { days, open, high, low, close } = bars;
  const marked = closesAtOpen(bars);
  const early = inSpells(marked);
  if (!rangesLead(bars, marked, early)) return bars;
  const last = days.length - 1;
  const later = raw.open.find(
    (price, row) => raw.days[row] > days[last] && price > 0 && Number.isNaN(raw.close[row]),
  );
  const rows = rowsWhere(later ? days.length : last, (row) => early[row] > 0);
  for (const row of rows) {
    // A bar that is still trading has a live close, and then its open is the start.
    const next = marked[row + 1] ? close[row + 1] : open[row + 1] || close[row + 1];
    const start = later && row === last ? later : next;
    bars.adj_close[row] *= start / close[row];
    [close[row], high[row], low[row]] = [start, Math.max(high[row], start), Math.min(low[row], start)];
  }
  addRepair(repairs, "earlyCloses", pick(days, rows));
  if (later || !early[last]) return bars;
  addRepair(repairs, "noCloseYet", [days[last]]);
  return without(bars, [last]);
}

/** Bars with a range whose close is at their open, well away from the close before, or with no open. */
function closesAtOpen({ open, high, low, close }: Bars): Uint8Array {
  return new Uint8Array(close.length).map((_, row) => {
    const night = Math.abs(open[row] - close[row - 1]);
    const atOpen = Math.abs(close[row] - open[row]) < EARLY.dayOverNight * night;
    return Number((atOpen || Number.isNaN(open[row])) && high[row] > low[row]);
  });
}

/** The rows around which enough are marked. A vendor may change its ways partway through a history. */
function inSpells(marked: Uint8Array): Uint8Array {
  const counts = new Int32Array(marked.length + 1);
  marked.forEach((mark, row) => (counts[row + 1] = counts[row] + mark));
  return marked.map((_, row) => {
    const start = Math.max(row - EARLY.reach, 0);
    const end = Math.min(row + EARLY.reach + 1, marked.length);
    return Number(counts[end] - counts[start] >= EARLY.spellShare * (end - start));
  });
}

/**
 * Whether the middles of those ranges lean to the next close, and not to the one before. This tells them
 * from bars whose unknown open was filled with the close, and from a foreign fund's, which moves mostly
 * overnight.
 */
function rangesLead(
  { open, high, low, close, volume }: Bars,
  marked: Uint8Array,
  early: Uint8Array,
): boolean {
  const rows = rowsWhere(close.length - 1, (row) => row > 0 && marked[row] * early[row] > 0);
  const spellRows = early.reduce((sum, one) => sum + one, 0);
  if (rows.length < Math.max(EARLY.minRows, EARLY.markedShare * (spellRows - 2))) return false;
  const lead = rows.reduce((sum, row) => {
    const lean = Math.sign(high[row] + low[row] - 2 * close[row]);
    return sum + lean * (Math.sign(close[row + 1] - close[row]) - Math.sign(close[row - 1] - close[row]));
  }, 0);
  // Currency bars have opens and no volume. In a short file of those, the likelier reading is enough.
  const likeCurrency = rows.every((row) => open[row] > 0 && !(volume[row] > 0));
  const likelier = lead > 0 && likeCurrency && rows.length < EARLY.shortRows;
  return likelier || lead > EARLY.beyondLuck * Math.sqrt(rows.length);
}
