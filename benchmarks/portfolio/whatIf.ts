/** The CPU time of a what-if with 50 holdings of 20 years: `node benchmarks/portfolio/run.js benchmarks/portfolio/whatIf.ts`. */
import contract from "@spec/contract.json";
import { randomLcg, randomNormal } from "d3-random";
import { figuresOf } from "../../web/src/risk/figures";
import type { Asset } from "../../web/src/risk/assets";
import { drawsOf } from "../../web/src/risk/copula";
import { equalRisk } from "../../web/src/risk/equalRisk";
import { chancesOf } from "../../web/src/risk/projection";
import { pastOf } from "../../web/src/risk/past";

const [HOLDINGS, ROWS, RUNS] = [50, 5200, 15];
const MONDAY_IN_2005 = 12_786;

const normal = randomNormal.source(randomLcg(1))(0, 0.01);
const days = Int32Array.from({ length: ROWS }, (_, row) => MONDAY_IN_2005 + row + 2 * Math.floor(row / 5));
const shared = Array.from(days, normal);

function madeUp(): Asset {
  let level = 0;
  const values = Float64Array.from(contract.normalScores, (score) => 0.014 * score);
  return {
    security: { exchange: "XNYS" },
    days,
    adjClose: Float64Array.from(shared, (move) => Math.exp((level += move + normal()))),
    forecast: { output: "quantiles", origins: [0], horizons: [1], values },
  };
}

function medianMs(work: (run: number) => unknown): number {
  const times = Float64Array.from({ length: RUNS }, (_, run) => {
    const before = process.cpuUsage();
    work(run);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.round(times.sort()[RUNS >> 1]);
}

export default function whatIf() {
  const [market, ...assets] = Array.from({ length: HOLDINGS + 1 }, madeUp);
  const prepare = () => ({ assets, draws: drawsOf(assets, days[ROWS - 1]), past: pastOf(assets, market) });
  const positions = (run: number) => assets.map((_, priceAsset) => ({ priceAsset, value: priceAsset ? 1000 : 100 * run }));
  const recompute = (scenarios: ReturnType<typeof prepare>, run: number) =>
    chancesOf(figuresOf(scenarios, positions(run), contract.year), "down", 5000);
  const prepared = prepare();
  return {
    "ms to change amounts": medianMs((run) => recompute(prepared, run)),
    "ms more to find equal risk": medianMs((run) =>
      equalRisk(prepared, positions(run), [...assets.keys()], 0, contract.year),
    ),
    "ms to bring in a symbol": medianMs((run) => recompute(prepare(), run)),
  };
}
