import { useState } from "preact/hooks";
import { CURRENCIES, rateOf } from "../../../risk/currencies";
import { HUNDREDTHS } from "../../../prices/units";
import { cash, identified } from "../../../risk/holdings";
import type { Line } from "../lines";
import type { Analysis } from "../analysis";
import type { ExchangeRate } from "../../../risk/exchangeRates";
import { OLDEST_PRICE_DAYS } from "../../../risk/series";
import { formatDay, formatPercent } from "../../../ui/format";
import { href } from "../../../ui/route";
import { typedAmount } from "../read/amounts";
import { asTyped } from "../../../ui/typedNumber";
import { changeHoldings, rates, setRate, setTotalCurrency } from "../../../store/holdings";
import { Problem } from "../../../ui/Problem";
import { useForm } from "../../../ui/useForm";
import { catalogue } from "../../../store/catalogue";
import { asked, getPrices } from "./CurrentPrices";
import { symbolsOf } from "./labels";

export function UnitSelect({ name, unit = "" }: { name: string; unit?: string }) {
  const [chosen, choose] = useState(unit);
  const units = new Set([...CURRENCIES.slice(0, 3), ...HUNDREDTHS.keys(), ...CURRENCIES, unit]);
  return (
    <select name={name} value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
      <option value="">Choose…</option>
      {[...units].filter(Boolean).map((one) => (
        <option key={one} value={one}>
          {HUNDREDTHS.has(one) ? `${one} (${HUNDREDTHS.get(one)?.name})` : one}
        </option>
      ))}
    </select>
  );
}

function Unknown({ lines, currency }: { lines: Line[]; currency: string }) {
  const { onSubmit } = useForm(({ unit }) => {
    const before = lines.map(({ holding }) => holding);
    changeHoldings(
      before.map((holding) => (holding.isCash ? identified(holding, cash(0, unit)) : { ...holding, unit })),
      before,
    );
  });
  const isOne = lines.length === 1;
  return (
    <form class="stack tight" onSubmit={onSubmit}>
      <p>
        <strong>Which currency?</strong> {symbolsOf(lines)} can't join the total without one.{" "}
        {!isOne && "If they differ, edit each one below."}
      </p>
      <div class="row">
        <label class="row">
          {isOne ? "It is in" : "They are all in"} <UnitSelect name="unit" unit={currency} />
        </label>
        <button class="button primary">Confirm</button>
      </div>
    </form>
  );
}

function Rate({ from, to }: { from: string; to: string }) {
  const [error, setError] = useState<unknown>();
  const rate = rateOf(from, to, rates.value);
  function save(text: string) {
    try {
      const typed = text.trim() ? typedAmount(text) : undefined;
      if (typed && typed < 0) throw new Error("An exchange rate is above zero.");
      setRate(from, to, typed);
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
          defaultValue={rate ? asTyped(Number(rate.toPrecision(6))) : ""}
          onChange={(event) => save(event.currentTarget.value)}
        />
        {to}
      </label>
      {error !== undefined && <Problem error={error} />}
    </>
  );
}

/** Where a rate comes from, and how its risk is known. */
function sourceOf({ day, assumedVolatility }: ExchangeRate): string {
  const risk = assumedVolatility
    ? `With no history of this rate, it is taken to move about ${formatPercent(assumedVolatility)} in a year.`
    : "Its ups and downs are in the figures.";
  return day ? `The rate of ${formatDay(day)}. ${risk}` : risk;
}

function BringRates({ symbol }: { symbol: string }) {
  if (!catalogue.value.live) return <a href={href("forecast", { symbol })}>Bring this rate's history</a>;
  return (
    <>
      <button type="button" class="link" onClick={() => getPrices([symbol])}>
        Get this rate's history
      </button>{" "}
      {asked.value.get(symbol)}
    </>
  );
}

function Foreign({
  from,
  to,
  exchange,
  day,
}: {
  from: string;
  to: string;
  exchange?: ExchangeRate;
  day: number;
}) {
  const isCurrent = exchange?.day !== undefined && day - exchange.day <= OLDEST_PRICE_DAYS;
  return (
    <div class="stack tight">
      {isCurrent ? (
        <p>
          1 {from} = <b>{asTyped(Number(exchange.rate.toPrecision(5)))}</b> {to}
        </p>
      ) : (
        <Rate from={from} to={to} />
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
  const { rows, currency, currencies, exchanges, day } = analysis;
  const [unknown, unrated] = ["currency", "rate"].map((what) => rows.filter(({ lacks }) => lacks === what));
  if (!unknown.length && !currency) return null;
  return (
    <section class="card stack currencies" aria-label="Currencies">
      {unknown.length > 0 && <Unknown key={currency} lines={unknown} currency={currency} />}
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
        (from) =>
          from !== currency && (
            <Foreign
              key={from + currency}
              from={from}
              to={currency}
              exchange={exchanges.get(from)}
              day={day}
            />
          ),
      )}
    </section>
  );
}
