import contract from "@spec/contract.json";
import { farHorizons, horizons } from "@spec/judge.json";
import { type Cell, downloadCsv } from "../../../ui/download";
import { isoDate } from "../../../ui/format";
import { type Analysis, isCounted } from "../analysis";
import { totalOf } from "../../../risk/assets";
import { changeAt, MAIN_LEVEL, type Risk, riskAt, yearAmong } from "../../../risk/losses";
import { whyLeftOut } from "./labels";

/** Of the expected shortfall, for each row. NaN where there is none to share, as in a perfect hedge. */
export function riskShares({ rows }: Analysis, { tails: [{ shortfall }], parts }: Risk): number[] {
  return rows.map((row, i) => (shortfall > 0 && isCounted(row) ? parts[i] / shortfall || 0 : NaN));
}

function recordsOf(analysis: Analysis, risk: Risk): Record<string, Cell>[] {
  const { rows, positions, currency, day } = analysis;
  const [total, shares] = [totalOf(positions), riskShares(analysis, risk)];
  const common = { origin: isoDate(day), horizon: risk.horizon, currency };
  const ofTotal = [
    ...risk.tails.flatMap(({ level, valueAtRisk, shortfall }) => [
      [`var${level}`, valueAtRisk],
      [`es${level}`, shortfall],
    ]),
    ...contract.levels.map((level) => [`q${level}`, total + changeAt(risk, level)]),
  ];
  return [
    {
      symbol: "Total",
      ...common,
      quantity: "",
      value: total,
      risk_share: 1,
      ...Object.fromEntries(ofTotal),
      note: "",
    },
    ...rows.map((row, i) => ({
      symbol: row.holding.symbol,
      ...common,
      quantity: row.holding.quantity,
      value: isCounted(row) ? positions[i].value : NaN,
      risk_share: shares[i],
      [`es${MAIN_LEVEL}`]: risk.parts[i] || NaN,
      note: whyLeftOut(row),
    })),
  ];
}

/**
 * Download the risk as CSV. For the scored horizons, a year and the one that is shown: a row for the total,
 * and then one for each holding.
 */
export function saveRisk(analysis: Analysis, shown: number): void {
  const { scenarios, positions, day } = analysis;
  if (!scenarios) return;
  const saved = [...new Set([...horizons, ...farHorizons, yearAmong(scenarios.assets), shown])].sort(
    (a, b) => a - b,
  );
  const records = saved.flatMap((horizon) => recordsOf(analysis, riskAt(scenarios, positions, horizon)));
  const columns = Object.keys(records[0]);
  downloadCsv(`portfolio-${isoDate(day)}.csv`, [
    columns,
    ...records.map((record) => columns.map((name) => record[name] ?? "")),
  ]);
}
