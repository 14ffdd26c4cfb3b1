import { useEffect, useState } from "preact/hooks";
import { HUNDREDTHS } from "../../../prices/units";
import { CURRENCIES, hundredthsOf, type Leg } from "../../../risk/currencies";
import type { ExchangeRate } from "../../../risk/exchangeRates";
import { cash, identified } from "../../../risk/holdings";
import { OLDEST_PRICE_DAYS } from "../../../risk/series";
import { catalogue } from "../../../store/catalogue";
import { changeHoldings, setRate, setTotalCurrency } from "../../../store/holdings";
import { Button } from "../../../ui/Button";
import { formatDay, formatPercent } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { href } from "../../../navigation/route";
import { asTyped } from "../../../ui/typedNumber";
import { useForm } from "../../../ui/useForm";
import type { Analysis } from "../analysis";
import type { Line } from "../lines";
import { typedRate } from "../read/amounts";
import { fetchNotes, getPrices } from "./CurrentPrices";
import { symbolsOf } from "./labels";

export function UnitSelect({ unit, required }: { unit: string; required?: boolean }) {
  const [chosen, choose] = useState(unit);
  const units = new Set([...CURRENCIES.slice(0, 3), ...HUNDREDTHS.keys(), ...CURRENCIES, unit]);
  return (
    <select
      name="unit"
      required={required}
      value={chosen}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      <option value="">Choose…</option>
      {[...units].filter(Boolean).map((one) => (
        <option key={one} value={one}>
          {HUNDREDTHS.has(one) ? `${one} (${HUNDREDTHS.get(one)?.name})` : one}
        </option>
      ))}
    </select>
  );
}

/** Store the unit that the user gives for some holdings. */
export function setUnit(lines: Line[], unit: string): void {
  const before = lines.map(({ holding }) => holding);
  const after = before.map((one) => (one.isCash ? identified(one, cash(0, unit)) : { ...one, unit }));
  void changeHoldings(`Put ${symbolsOf(lines)} in ${unit}`, after, before);
}

interface AskProps {
  lines: Line[];
  currency: string;
  onChoose?: typeof setUnit;
}

/** Asks for the currency of prices that name none. It offers the broker's, or else the total's. */
export function AskCurrency({ lines, currency, onChoose = setUnit }: AskProps) {
  const { onSubmit } = useForm(({ unit }) => onChoose(lines, unit));
  const quoted = lines[0].holding.quote?.unit;
  // A broker's pounds don't say whether the prices are in pounds or in pence.
  const offered = quoted ? (hundredthsOf(quoted) ? "" : quoted) : currency;
  const isOne = lines.length === 1;
  return (
    <form class="stack tight" onSubmit={onSubmit}>
      <p>
        <strong>Which currency?</strong> {symbolsOf(lines)} can't join the total without one.{" "}
        {!isOne && "If they differ, edit each one below."}
      </p>
      <div class="row">
        <label class="row">
          {isOne ? "It is in" : "They are all in"} <UnitSelect unit={offered} required />
        </label>
        <button class="button primary">Confirm</button>
      </div>
    </form>
  );
}

const shown = (rate: number): string => asTyped(Number(rate.toPrecision(6)));

function RateField({ from, to, rate }: { from: string; to: string; rate?: number }) {
  const [error, setError] = useState<unknown>();
  const [typed, setTyped] = useState<string>();
  useEffect(() => setTyped(undefined), [rate]);
  function save(text: string) {
    try {
      void setRate(from, to, text.trim() ? typedRate(text, from, to) : undefined);
      // Once its own rate is deleted, a currency may still have one through another.
      if (!text.trim()) setTyped(undefined);
      setError(undefined);
    } catch (thrown) {
      setError(thrown);
    }
  }
  return (
    <>
      <label class="row rate">
        1 {from} =
        <input
          inputMode="decimal"
          autocomplete="off"
          value={typed ?? (rate ? shown(rate) : "")}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onChange={(event) => save(event.currentTarget.value)}
        />
        {to}
      </label>
      {error !== undefined && <Problem error={error} />}
    </>
  );
}

const equation = ({ from, to, rate }: Leg): string => `1 ${from} = ${shown(rate)} ${to}`;

/** Where a rate comes from, and how its risk is known. */
function sourceOf({ day, legs, assumedVolatility }: ExchangeRate): string {
  const risk = assumedVolatility
    ? `With no history of this rate, it is taken to move about ${formatPercent(assumedVolatility)} in a year.`
    : "Its ups and downs are in the figures.";
  const crossing = legs.length > 1 && `It follows from ${legs.map(equation).join(" and ")}.`;
  return [day && `The rate of ${formatDay(day)}.`, crossing, risk].filter(Boolean).join(" ");
}

function BringRates({ symbol }: { symbol: string }) {
  if (!catalogue.value.live) return <a href={href("forecast", { symbol })}>Bring this rate's history</a>;
  return (
    <>
      <Button kind="link" onClick={() => getPrices([symbol])}>
        Get this rate's history
      </Button>{" "}
      {fetchNotes.value.get(symbol)}
    </>
  );
}

/** One currency's rate: shown if a current series gives it, and else to be typed. */
export function ForeignRate({ from, analysis }: { from: string; analysis: Analysis }) {
  const { currency: to, day, exchangeRates } = analysis;
  const exchange = exchangeRates.get(from);
  const isCurrent = exchange?.day !== undefined && day - exchange.day <= OLDEST_PRICE_DAYS;
  return (
    <div class="stack tight">
      {isCurrent ? (
        <p>
          1 {from} = <b>{shown(exchange.rate)}</b> {to}
        </p>
      ) : (
        <RateField from={from} to={to} rate={exchange?.rate} />
      )}
      <p class="muted small">
        {exchange && sourceOf(exchange)} {!isCurrent && <BringRates symbol={`${from}${to}=X`} />}
      </p>
    </div>
  );
}

/** Whether a currency or a rate is keeping holdings out of the total. */
export const needsCurrency = ({ rows }: Analysis): boolean =>
  rows.some(({ lacks }) => lacks === "currency" || lacks === "rate");

export function Currencies({ analysis }: { analysis: Analysis }) {
  const { rows, currency, currencies } = analysis;
  const [unknown, unrated] = ["currency", "rate"].map((what) => rows.filter(({ lacks }) => lacks === what));
  if (!unknown.length && !currency) return null;
  return (
    <section class="card stack currencies" aria-label="Currencies">
      {unknown.length > 0 && <AskCurrency key={currency} lines={unknown} currency={currency} />}
      {currency && (
        <div class="row spread">
          {unrated.length ? (
            <p>
              <strong>At what rate?</strong> {symbolsOf(unrated)} can't join the total without one.
            </p>
          ) : (
            <h2>Currency</h2>
          )}
          <label class="row">
            Total in
            <select value={currency} onChange={(event) => setTotalCurrency(event.currentTarget.value)}>
              {[...new Set([...currencies, currency, ...CURRENCIES])].map((one) => (
                <option key={one}>{one}</option>
              ))}
            </select>
          </label>
        </div>
      )}
      {currencies.map(
        (from) => from !== currency && <ForeignRate key={from + currency} from={from} analysis={analysis} />,
      )}
    </section>
  );
}
