import contract from "@spec/contract.json";
import type { Analysis, Row } from "../analysis";
import { changeAt, MAIN_LEVEL, type Risk } from "../risk";
import { type Cell, downloadCsv } from "../../../ui/download";
import { isoDate } from "../../../ui/format";
import { whyLeftOut } from "./words";

/** Of the expected shortfall. NaN where there is none to share, as in a perfect hedge. */
export function riskShare({ position, value }: Row, risk?: Risk): number {
  const shortfall = risk?.tails[0].shortfall ?? 0;
  if (!risk || shortfall <= 0 || value === undefined) return NaN;
  return position === undefined ? 0 : risk.parts[position] / shortfall;
}

/** For each horizon, a row for the total and then one for each holding. */
export function saveRisk({ rows, total, currency, simulation }: Analysis): void {
  const { risks = [], days = [] } = simulation ?? {};
  const origin = isoDate(days[days.length - 1]);
  const records = risks.flatMap((risk): Record<string, Cell>[] => {
    const common = { origin, horizon: risk.horizon, currency };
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
      ...rows.map((row) => ({
        symbol: row.holding.symbol,
        ...common,
        quantity: row.holding.quantity,
        value: row.value ?? NaN,
        risk_share: riskShare(row, risk),
        [`es${MAIN_LEVEL}`]: risk.parts[row.position ?? -1] ?? NaN,
        note: whyLeftOut(row),
      })),
    ];
  });
  const columns = Object.keys(records[0]);
  downloadCsv(`portfolio-${origin}.csv`, [
    columns,
    ...records.map((record) => columns.map((name) => record[name] ?? "")),
  ]);
}
