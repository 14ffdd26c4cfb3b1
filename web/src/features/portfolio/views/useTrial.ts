/** What the user is trying, a few trades or a whole mix, and the figures before and after it. */
import { computed, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { type Figures, figuresOf } from "../../../risk/figures";
import { areLots, type Holding, labelOf } from "../../../risk/holdings";
import { yearAmong } from "../../../risk/losses";
import { canHaveMix, type Mix, targetOf } from "../../../risk/mix";
import { rebalancing } from "../../../risk/rebalancing";
import { type Step, trialOf } from "../../../risk/whatIf";
import { matcher, tiedTo } from "../../../store/matching";
import type { Analysis } from "../analysis";
import type { Calendar } from "./questionState";
import { sourcesNow, useAnalysis } from "./useAnalysis";

/** They outlast a visit to another view, such as to bring a symbol's prices. */
export const typedSteps = signal<Step[]>([]);
/** While there is one, the steps only name the symbols that it brings in. */
export const typedMix = signal<Mix | undefined>(undefined);
/** What the user says of the currency of symbols that are not held yet. */
export const typedUnits = signal<ReadonlyMap<string, string>>(new Map());
const match = computed(() => matcher(sourcesNow()));

export function dropTrial(): void {
  typedSteps.value = [];
  typedMix.value = undefined;
}

export function listingFor(symbol: string, { rows }: Analysis) {
  const usesSample = rows.some(({ listing }) => listing?.from === "sample");
  return match.value({ symbol: symbol.trim(), quantity: 0, usesSample }).listing;
}

/** The steps under the names that the holdings have, and the holdings that they would bring in, as yet with no shares. */
function resolved(typed: Step[], analysis: Analysis): { steps: Step[]; fresh: Holding[] } {
  const { rows } = analysis;
  const holdings = rows.map(({ holding }) => holding);
  const fresh = new Map<string, Holding>();
  const steps = typed.map((step) => {
    const listing = listingFor(step.symbol, analysis);
    if (step.kind === "sell" || !listing) return step;
    const bought = tiedTo(
      { symbol: listing.symbol, quantity: 0, usesSample: listing.from === "sample" },
      listing,
    );
    const held = rows.find((row) => row.listing === listing || areLots(row.holding, bought));
    if (held) return { ...step, symbol: held.holding.symbol };
    const symbol = labelOf(bought, holdings);
    fresh.set(symbol, { ...bought, symbol, unit: typedUnits.value.get(symbol) });
    return { ...step, symbol };
  });
  return { steps, fresh: [...fresh.values()] };
}

export function useTrial(analysis: Analysis, figures: Figures | undefined, calendar: Calendar) {
  const { steps, fresh } = resolved(typedSteps.value, analysis);
  const symbols = fresh.map(({ symbol, unit }) => `${symbol} ${unit}`).join();
  const widened = useMemo(
    () => (symbols ? [...analysis.rows.map(({ holding }) => holding), ...fresh] : undefined),
    [analysis, symbols],
  );
  const { value, error } = useAnalysis(widened, analysis.currency || undefined);
  const basis = (widened && value) || analysis;
  const { scenarios } = basis;
  const mix = typedMix.value;
  // A share among coins turns the horizon from days into trading days.
  const year = scenarios ? yearAmong(scenarios.assets) : calendar.days.length;
  const horizon = Math.round((calendar.ahead.horizon * year) / calendar.days.length) || 1;

  const before = useMemo(() => {
    const isSameBasis =
      basis.day === analysis.day && analysis.rows.every((row, i) => row.worth === basis.rows[i].worth);
    return (isSameBasis && figures) || (scenarios && figuresOf(scenarios, basis.positions, horizon));
  }, [basis, figures, horizon]);

  const tried = useMemo(() => {
    const target = mix && canHaveMix(basis) ? targetOf(basis, mix, scenarios, horizon) : undefined;
    const mixed = target && { target, ...rebalancing(basis, target.weights) };
    const { trades, ...stepped } = trialOf(basis, mix ? [] : steps);
    const trial = mixed ?? stepped;
    if (!scenarios || !before || !(mixed || steps.length)) return { trial, trades, mixed };
    const after = figuresOf(scenarios, trial.positions, horizon, before.searched);
    return { trial, trades, mixed, compared: { before, after, past: scenarios.past } };
  }, [basis, typedSteps.value, mix, before]);
  return { ...tried, steps, basis, error, isWaiting: !!widened && !value && error === undefined };
}
