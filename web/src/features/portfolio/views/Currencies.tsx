import { useState } from "preact/hooks";
import { CURRENCIES, HUNDREDTHS, rateOf } from "../currencies";
import { cash, identified } from "../holdings";
import type { Book, Line } from "../lines";
import { typedAmount } from "../read/amounts";
import { asTyped } from "../../../ui/typedNumber";
import { changeHoldings, rates, setRate, setTotalCurrency } from "../store";
import { Problem } from "../../../ui/Problem";
import { useForm } from "../../../ui/useForm";
import { symbolsOf } from "./words";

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

function Mixed({ currency, currencies, lines }: Book) {
  return (
    <div class="stack tight">
      <p>
        <strong>You hold {currencies.length} currencies.</strong>{" "}
        {lines.some(({ lacks }) => lacks === "rate")
          ? "Each has its own total until you give an exchange rate."
          : "They are summed at your rates. A rate can move too, and the figures leave that out."}
      </p>
      <div class="row rates">
        <label class="row">
          Total in
          <select value={currency} onChange={(event) => setTotalCurrency(event.currentTarget.value)}>
            {currencies.map((one) => (
              <option key={one}>{one}</option>
            ))}
          </select>
        </label>
        {currencies.map(
          (from) => from !== currency && <Rate key={from + currency} from={from} to={currency} />,
        )}
      </div>
    </div>
  );
}

export function Currencies({ book }: { book: Book }) {
  const unknown = book.lines.filter(({ lacks }) => lacks === "currency");
  const isMixed = book.currencies.length > 1;
  if (!unknown.length && !isMixed) return null;
  return (
    <section class="card stack" aria-label="Currencies">
      {unknown.length > 0 && <Unknown key={book.currency} lines={unknown} currency={book.currency} />}
      {isMixed && <Mixed {...book} />}
    </section>
  );
}
