/** Puts the cases of portfolio_coverage.py through the site's own maths. */
import contract from "@spec/contract.json";
import { chanceBelow } from "../../web/src/forecasts/distribution";
import { sum } from "../../web/src/support/matrices";
import { commonDays, countBelow } from "../../web/src/features/portfolio/history";
import { simulate } from "../../web/src/features/portfolio/risk";

interface Input {
  histories: Record<string, { calendar: string; days: number[]; adjClose: number[] }>;
  cases: { day: number; held: { symbol: string; value: number; quantiles: number[] }[] }[];
}

/** Where each real change fell among the draws, and where the first holding's fell in its own forecast. */
export function outcomes({ histories, cases }: Input) {
  const typed = Object.fromEntries(
    Object.entries(histories).map(([symbol, { calendar, days, adjClose }]) => [
      symbol,
      { calendar, days: Int32Array.from(days), adjClose: Float64Array.from(adjClose) },
    ]),
  );
  return cases.flatMap(({ day, held }, index) => {
    const whole = held.map(({ symbol }) => typed[symbol]);
    const positions = held.map(({ value, quantiles }, i) => {
      const rows = countBelow(whole[i].days, day) + 1;
      const [days, adjClose] = [whole[i].days.subarray(0, rows), whole[i].adjClose.subarray(0, rows)];
      return { ...whole[i], days, adjClose, value, quantiles: Float32Array.from(quantiles) };
    });
    const ahead = commonDays(whole).filter((later) => later > day);
    const closeOn = (i: number, date: number) => whole[i].adjClose[countBelow(whole[i].days, date)];
    return simulate(positions).risks.map(({ horizon, changes, tails }) => {
      const ratios = held.map((_, i) => closeOn(i, ahead[horizon - 1]) / closeOn(i, day));
      const change = sum(held.map(({ value }, i) => value * (ratios[i] - 1)));
      const width = contract.levels.length;
      const first = held[0].quantiles.slice((horizon - 1) * width, horizon * width);
      return {
        case: index,
        horizon,
        chance: countBelow(changes, change) / changes.length,
        over_shortfall: -change / tails[0].shortfall,
        chance_alone: chanceBelow(first, Math.log(ratios[0])),
      };
    });
  });
}
