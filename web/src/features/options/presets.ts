/**
 * The usual strategies, to start from. Their strikes are placed by the forecast's range, and are no advice.
 */
import type { Leg } from "../../forecasts/answers/legs";
import { flawOf } from "../../forecasts/chains/quotes";
import { returnAtZ, type Quantiles } from "../../forecasts/distribution";
import type { Contract } from "../../prices/chain";
import { leastBy } from "../../support/lists";
import { roundStep } from "../../ui/charts/ticks";

/** Each leg's strike is a number of rungs above the price now. */
type Preset = [quantity: number, kind: Leg["kind"], rung?: number][];

// prettier-ignore
export const PRESETS: Record<string, Preset> = {
  "Covered call": [[1, "shares"], [-1, "call", 1]],
  "Cash-secured put": [[-1, "put", -1]],
  "Vertical put spread": [[-1, "put", -1], [1, "put", -2]],
  "Vertical call spread": [[1, "call", 0], [-1, "call", 1]],
  "Straddle": [[1, "put", 0], [1, "call", 0]],
  "Strangle": [[1, "put", -1], [1, "call", 1]],
  "Iron condor": [[1, "put", -2], [-1, "put", -1], [-1, "call", 1], [1, "call", 2]],
  "Collar": [[1, "shares"], [1, "put", -1], [-1, "call", 1]],
};

/** In standard deviations. The price ends past the first rung about one time in four. */
const RUNG = 0.65;
/** As a share of the price, so that two rungs down is still a price. */
const WIDEST_RUNG = 0.25;

interface Basis {
  start: number;
  quantiles: Quantiles;
  multiplier: number;
  /** Where there is a chain, only its strikes are used, and where it can be, only those with a sound quote. */
  contracts?: Contract[];
}

export function presetLegs(name: string, { start, quantiles, multiplier, contracts = [] }: Basis): Leg[] {
  const share = (returnAtZ(quantiles, RUNG) - returnAtZ(quantiles, -RUNG)) / 2;
  const width = start * Math.min(share, WIDEST_RUNG);
  const step = roundStep(width / 4);

  function strikeAt(kind: Leg["kind"], rung: number): number {
    const inner = rung ? strikeAt(kind, rung - Math.sign(rung)) : start;
    const wanted = inner + Math.sign(rung) * Math.round(width / step) * step;
    const beyond = contracts.filter((one) => one.kind === kind && (!rung || rung * (one.strike - inner) > 0));
    const sound = beyond.filter((contract) => !flawOf(contract));
    const listed = (sound.length ? sound : beyond).map(({ strike }) => strike);
    if (listed.length) return leastBy(listed, (strike) => Math.abs(strike - wanted));
    return Number((Math.round(wanted / step) * step).toPrecision(12));
  }

  return PRESETS[name].map(([quantity, kind, rung = 0]) =>
    kind === "shares"
      ? { kind, quantity: quantity * multiplier, strike: 0 }
      : { kind, quantity, strike: strikeAt(kind, rung) },
  );
}
