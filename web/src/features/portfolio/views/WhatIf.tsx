import { computed, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { type Figures, figuresOf } from "../../../risk/figures";
import { areLots, type Holding, isCounted, labelOf } from "../../../risk/holdings";
import { yearAmong } from "../../../risk/losses";
import { rowFor, type Step, trialOf } from "../../../risk/whatIf";
import { changeHoldings } from "../../../store/holdings";
import { matcher, tiedTo } from "../../../store/matching";
import { formatDay, formatQuantity } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { useForm } from "../../../ui/useForm";
import type { Analysis, Row } from "../analysis";
import type { Line } from "../lines";
import { Comparison } from "./Comparison";
import { AskCurrency, ForeignRate, setUnit } from "./Currencies";
import { dismiss } from "./importing";
import { money, symbolsOf } from "./labels";
import type { Calendar } from "./questionState";
import { StepForm } from "./StepForm";
import { sourcesNow, useAnalysis } from "./useAnalysis";
import "./whatIf.css";

const FIRST_SHARE = 0.5;

/** They outlast a visit to another view, such as to bring a symbol's prices. */
const typedSteps = signal<Step[]>([]);
/** What the user says of the currency of symbols that are not held yet. */
const typedUnits = signal<ReadonlyMap<string, string>>(new Map());
const match = computed(() => matcher(sourcesNow()));

/** The steps under the names that the holdings have, and the holdings that they would bring in, as yet with no shares. */
function resolved(typed: Step[], { rows }: Analysis): { steps: Step[]; fresh: Holding[] } {
  const usesSample = rows.some(({ listing }) => listing?.from === "sample");
  const holdings = rows.map(({ holding }) => holding);
  const fresh = new Map<string, Holding>();
  const steps = typed.map((step) => {
    const { listing } = match.value({ symbol: step.symbol.trim(), quantity: 0, usesSample });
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

interface Props {
  analysis: Analysis;
  figures?: Figures;
  calendar: Calendar;
  isCurrent: boolean;
}

function useTrial({ analysis, figures, calendar }: Props) {
  const { steps, fresh } = resolved(typedSteps.value, analysis);
  const symbols = fresh.map(({ symbol, unit }) => `${symbol} ${unit}`).join();
  const widened = useMemo(
    () => (symbols ? [...analysis.rows.map(({ holding }) => holding), ...fresh] : undefined),
    [analysis, symbols],
  );
  const { value, error } = useAnalysis(widened, analysis.currency || undefined);
  const basis = (widened && value) || analysis;
  const tried = useMemo(() => {
    const trial = trialOf(basis, steps);
    const { scenarios } = basis;
    if (!scenarios || !steps.length) return { trial };
    // A share among coins turns the horizon from days into trading days.
    const horizon =
      Math.round((calendar.ahead.horizon * yearAmong(scenarios.assets)) / calendar.days.length) || 1;
    const isSameBasis =
      basis.day === analysis.day && analysis.rows.every((row, i) => row.worth === basis.rows[i].worth);
    const before = (isSameBasis && figures) || figuresOf(scenarios, basis.positions, horizon);
    return {
      trial,
      compared: {
        before,
        after: figuresOf(scenarios, trial.positions, horizon, before.searched),
        past: scenarios.past,
      },
    };
  }, [basis, typedSteps.value, figures, calendar]);
  return { ...tried, steps, basis, error, isWaiting: !!widened && !value && error === undefined };
}

/** Asks for the currency or the rate that a purchase needs, unless the page already does. */
function Unsettled({ analysis, basis }: { analysis: Analysis; basis: Analysis }) {
  const lacking = (what: Line["lacks"]) =>
    basis.rows.filter(({ lacks }, i) => lacks === what && analysis.rows[i]?.lacks !== what);
  function choose([line]: Line[], unit: string) {
    if (line.holding.quantity) setUnit([line], unit);
    else typedUnits.value = new Map(typedUnits.value).set(line.holding.symbol, unit);
  }
  const added = basis.currencies.filter(
    (one) => one !== basis.currency && !analysis.currencies.includes(one),
  );
  return (
    <>
      {lacking("currency").map((line) => (
        <AskCurrency key={line.holding.symbol} lines={[line]} currency={basis.currency} onChoose={choose} />
      ))}
      {added.map((from) => (
        <ForeignRate key={from} from={from} analysis={basis} />
      ))}
    </>
  );
}

export function WhatIf(props: Props) {
  const { analysis, calendar, isCurrent } = props;
  const { trial, compared, steps, basis, error, isWaiting } = useTrial(props);
  const typed = typedSteps.value;
  const dropped = analysis.rows.filter((row, i) => isCounted(row) && !isCounted(basis.rows[i]));
  const sizeOf = (row: Row) => Math.abs(row.holding.quantity * (row.worth ?? 0));
  const sellable = analysis.rows.filter(
    (row) => isCounted(row) && !(row.holding.isCash && row.unit === analysis.currency),
  );
  const [next] = sellable
    .filter(({ holding }) => !typed.some(({ symbol }) => symbol === holding.symbol))
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const sale: Step | undefined = next && { kind: "sell", symbol: next.holding.symbol, share: FIRST_SHARE };
  const purchase: Step = { kind: "buy", symbol: "" };
  const offers: [string, (Step | undefined)[]][] = [
    ["Sell some", [sale]],
    ["Buy more", [purchase]],
    ["Swap", [sale, purchase]],
  ];
  const { onSubmit, problem } = useForm(() => {
    const traded = trial.changes.map(
      ({ symbol, quantity }) => `${quantity > 0 ? "+" : ""}${formatQuantity(quantity)} ${symbol}`,
    );
    void changeHoldings(`Kept a what-if: ${traded.join(", ")}`, trial.changes);
    dismiss();
    typedSteps.value = [];
    scrollTo({ top: 0 });
  });

  return (
    <section class="card stack what-if" aria-label="What if">
      <div class="row spread">
        <div>
          <h2>What if I…</h2>
          <p class="muted small">Try a trade. Nothing changes unless you keep it.</p>
        </div>
        <div class="row offers">
          {offers.map(([label, more]) => (
            <button
              key={label}
              type="button"
              class="button"
              disabled={!more.every(Boolean)}
              onClick={() => (typedSteps.value = [...typed, ...(more as Step[])])}
            >
              {label}
            </button>
          ))}
        </div>
      </div>
      {typed.length > 0 && (
        <div class="grid" aria-busy={isWaiting}>
          <div class="stack tight">
            {typed.map((step, at) => (
              <StepForm
                key={at}
                step={step}
                trade={trial.trades[at]}
                row={rowFor(basis.rows, steps[at].symbol)}
                {...{ sellable, isWaiting, currency: basis.currency }}
                onChange={(changed) =>
                  (typedSteps.value = changed ? typed.with(at, changed) : typed.toSpliced(at, 1))
                }
              />
            ))}
            <Unsettled analysis={analysis} basis={basis} />
            {trial.newMoney > 0 && (
              <p class="notice">
                This needs {money(trial.newMoney, basis.currency)} of new money, beyond your cash.
              </p>
            )}
            {basis.day !== analysis.day && compared && (
              <p class="notice warn">
                Both columns start from {formatDay(basis.day)}, the last day that these prices share.{" "}
                {dropped.length > 0 && `They leave out ${symbolsOf(dropped)}, whose prices don't reach it.`}
              </p>
            )}
            {error !== undefined && <Problem error={error} />}
          </div>
          <form class="stack tight" onSubmit={onSubmit}>
            {compared && (
              <Comparison
                {...compared}
                currency={basis.currency}
                day={calendar.ahead.day + basis.day - analysis.day}
              />
            )}
            {problem}
            <div class="pair">
              <button class="button primary" disabled={!trial.changes.length || isWaiting || !isCurrent}>
                Keep it
              </button>
              <button type="button" class="button" onClick={() => (typedSteps.value = [])}>
                Drop it
              </button>
            </div>
          </form>
        </div>
      )}
    </section>
  );
}
