import type { Figures } from "../../../risk/figures";
import { isCounted } from "../../../risk/holdings";
import { isWeighed } from "../../../risk/mix";
import { rowFor, type Step } from "../../../risk/whatIf";
import { changeHoldings } from "../../../store/holdings";
import { Button } from "../../../ui/Button";
import { formatDay, formatQuantity, plural } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { useForm } from "../../../ui/useForm";
import type { Analysis, Row } from "../analysis";
import type { Line } from "../lines";
import { Comparison } from "./Comparison";
import { AskCurrency, ForeignRate, setUnit } from "./Currencies";
import { dismiss } from "./importing";
import { money, symbolsOf, whyLeftOut } from "./labels";
import { AddToMix, MixForm } from "./MixForm";
import { Orders } from "./Orders";
import type { Calendar } from "./questionState";
import { StepForm } from "./StepForm";
import { dropTrial, listingFor, typedMix, typedSteps, typedUnits, useTrial } from "./useTrial";
import "./whatIf.css";

const FIRST_SHARE = 0.5;
const ID = "what-if";

/** Open the mix at today's weights, and go to it. */
export function openMix(): void {
  typedMix.value ??= { rule: "typed", typed: new Map(), investsCash: false };
  const card = document.getElementById(ID);
  card?.scrollIntoView();
  card?.focus();
}

interface Props {
  analysis: Analysis;
  figures?: Figures;
  calendar: Calendar;
  isCurrent: boolean;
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

export function WhatIf({ analysis, figures, calendar, isCurrent }: Props) {
  const tried = useTrial(analysis, figures, calendar);
  const { trial, trades, mixed, compared, steps, basis, error, isWaiting } = tried;
  const [typed, mix] = [typedSteps.value, typedMix.value];
  const day = calendar.ahead.day + basis.day - analysis.day;
  const isReady = isCurrent && !isWaiting;
  const unusable = basis.rows.slice(analysis.rows.length).filter((row) => !isCounted(row));
  const dropped = analysis.rows.filter((row, i) => isCounted(row) && !isCounted(basis.rows[i]));
  const sizeOf = (row: Row) => Math.abs(row.holding.quantity * (row.worth ?? 0));
  const sellable = analysis.rows.filter((row) => isWeighed(row, analysis.currency));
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
    const label = mixed
      ? `Kept a mix: ${plural(mixed.orders.length, "trade")}`
      : `Kept a what-if: ${traded.join(", ")}`;
    void changeHoldings(label, trial.changes);
    dismiss();
    dropTrial();
    scrollTo({ top: 0 });
  });

  function addToMix(symbol: string): boolean {
    if (!listingFor(symbol, analysis)) return false;
    typedSteps.value = [...typed, { kind: "buy", symbol }];
    return true;
  }

  function removeFromMix(symbol: string): void {
    typedSteps.value = typed.filter((_, at) => steps[at].symbol !== symbol);
  }

  return (
    <section id={ID} tabIndex={-1} class="card stack what-if" aria-label="What if">
      <div class="row spread">
        <div>
          <h2>What if I…</h2>
          <p class="muted small">Try a trade or a new mix. Nothing changes unless you keep it.</p>
        </div>
        {!mix && (
          <div class="row offers">
            {offers.map(([label, more]) => (
              <Button
                key={label}
                disabled={!more.every(Boolean)}
                onClick={() => (typedSteps.value = [...typed, ...(more as Step[])])}
              >
                {label}
              </Button>
            ))}
            <Button onClick={openMix}>Set a mix</Button>
          </div>
        )}
      </div>
      {(mix || typed.length > 0) && (
        <div class="grid" aria-busy={isWaiting}>
          <div class="stack tight">
            {mix && !mixed && (
              <p class="notice warn">
                A mix is shares of the total, and yours is not above zero. Add any cash that is missing, such
                as the proceeds of short sales.
              </p>
            )}
            {mix && mixed && (
              <>
                <MixForm
                  {...{ mix, trial, basis, compared, day }}
                  target={mixed.target}
                  onChange={(changed) => (typedMix.value = changed)}
                  onRemove={removeFromMix}
                />
                <AddToMix onAdd={addToMix} />
                {unusable.map((row) => (
                  <p key={row.holding.symbol} class="muted small">
                    <b>{row.holding.symbol}</b> {whyLeftOut(row)}
                  </p>
                ))}
              </>
            )}
            {!mix &&
              typed.map((step, at) => (
                <StepForm
                  key={at}
                  step={step}
                  trade={trades[at]}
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
            {compared && <Comparison {...compared} currency={basis.currency} day={day} />}
            {mixed && <Orders orders={mixed.orders} basis={basis} isReady={isReady} />}
            {problem}
            <div class="pair">
              <button class="button primary" disabled={!trial.changes.length || !isReady}>
                Keep it
              </button>
              <Button onClick={dropTrial}>Drop it</Button>
            </div>
          </form>
        </div>
      )}
    </section>
  );
}
