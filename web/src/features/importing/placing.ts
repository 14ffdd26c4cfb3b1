/** Where prices go among those already on this device. Many files share a name, such as data.csv. */
import type { Prices } from "../../prices/prices";
import { findImport } from "../../store/imported";

const ROUNDING = 0.001;

export interface Placed {
  prices: Prices;
  /** What the user should know of it. */
  note?: string;
}

/** Whether nothing is lost if `newer` takes the place of `older`. */
function supersedes(newer: Prices, older: Prices): boolean {
  const rows = new Map(Array.from(newer.days, (day, row) => [day, row]));
  return (["open", "high", "low", "close", "volume"] as const).every((column) =>
    older[column].every(
      (value, row) =>
        !value || Math.abs(newer[column][rows.get(older.days[row]) ?? -1] / value - 1) < ROUNDING,
    ),
  );
}

/** Prices that differ from those of their name take a numbered one, so holdings and plans keep their own. */
export async function place(fresh: Prices): Promise<Placed> {
  for (let copy = 1; ; copy++) {
    const symbol = copy > 1 ? `${fresh.symbol} (${copy})` : fresh.symbol;
    const earlier = await findImport(symbol);
    if (earlier && !supersedes(fresh, earlier)) continue;
    const note = `These prices differ from your “${fresh.symbol}”, so they are kept as “${symbol}”.`;
    return { prices: { ...fresh, symbol }, note: copy > 1 ? note : earlier && `Updated your “${symbol}”.` };
  }
}
