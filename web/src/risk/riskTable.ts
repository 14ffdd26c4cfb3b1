/** A portfolio's risk as the table that "Download CSV" saves. */
import contract from "@spec/contract.json";
import { farHorizons, horizons } from "@spec/judge.json";
import { isoDate } from "../prices/calendars";
import { type Position, totalOf } from "./assets";
import { isCounted, type Valued } from "./holdings";
import { changeAt, MAIN_CONFIDENCE, type Risk, riskAt, type Simulation, yearAmong } from "./losses";

type Cell = string | number;

interface Valuation {
  /** `note` says why a holding is left out. */
  rows: (Valued & { note?: string })[];
  /** For each row. */
  positions: Position[];
  currency: string;
  day: number;
}

/** Each row's share of the expected shortfall. NaN where there is none to share, as in a perfect hedge. */
export function riskShares(rows: Valued[], { tails: [{ shortfall }], parts }: Risk): number[] {
  return rows.map((row, i) => (shortfall > 0 && isCounted(row) ? parts[i] / shortfall || 0 : NaN));
}

function recordsOf(valuation: Valuation, risk: Risk): Record<string, Cell>[] {
  const { rows, positions, currency, day } = valuation;
  const [total, shares] = [totalOf(positions), riskShares(rows, risk)];
  const common = { origin: isoDate(day), horizon: risk.horizon, currency };
  const ofTotal: Record<string, Cell> = {
    symbol: "Total",
    ...common,
    quantity: "",
    value: total,
    risk_share: 1,
  };
  for (const { confidence, valueAtRisk, shortfall } of risk.tails) {
    ofTotal[`var${confidence}`] = valueAtRisk;
    ofTotal[`es${confidence}`] = shortfall;
  }
  for (const level of contract.levels) ofTotal[`q${level}`] = total + changeAt(risk, level);
  return [
    { ...ofTotal, note: "" },
    ...rows.map((row, i) => ({
      symbol: row.holding.symbol,
      ...common,
      quantity: row.holding.quantity,
      value: isCounted(row) ? positions[i].value : NaN,
      risk_share: shares[i],
      [`es${MAIN_CONFIDENCE}`]: risk.parts[i] || NaN,
      note: row.note ?? "",
    })),
  ];
}

/**
 * Make the table, header first. For the scored horizons, a year and the one that is `shown`, it has a row for the
 * total, and then one for each holding.
 */
export function riskTable(valuation: Valuation, simulation: Simulation, shown: number): Cell[][] {
  const saved = new Set([...horizons, ...farHorizons, yearAmong(simulation.assets), shown]);
  const records = [...saved]
    .sort((a, b) => a - b)
    .flatMap((horizon) => recordsOf(valuation, riskAt(simulation, valuation.positions, horizon)));
  const columns = Object.keys(records[0]);
  return [columns, ...records.map((record) => columns.map((name) => record[name] ?? ""))];
}
