import { useId, useMemo } from "preact/hooks";
import { catalogue, findListing, listings } from "../../../store/catalogue";
import { unitIn } from "../currencies";
import { cash, type Holding, keyOfHolding } from "../holdings";
import type { Line } from "../lines";
import { typedAmount } from "../read/amounts";
import { asTyped } from "../../../ui/typedNumber";
import { changeHoldings } from "../store";
import { Dialog } from "../../../ui/Dialog";
import { Icon } from "../../../ui/Icon";
import { UnitSelect } from "./Currencies";
import { getPrices } from "./MissingPrices";
import { useForm } from "../../../ui/useForm";

function SymbolField({ symbol }: { symbol?: string }) {
  const id = useId();
  const options = useMemo(
    () =>
      [...new Map(listings.value.map(({ symbol, name }) => [symbol, name]))].map(([symbol, name]) => (
        <option key={symbol} value={symbol} label={`${symbol} ${name}`} />
      )),
    [listings.value],
  );
  return (
    <label class="field">
      <span>Symbol</span>
      <input
        name="symbol"
        list={id}
        defaultValue={symbol}
        placeholder="AAPL or cash"
        required
        pattern=".*\S.*"
        maxLength={120}
        autocomplete="off"
        autocapitalize="characters"
        spellcheck={false}
      />
      <datalist id={id}>{options}</datalist>
    </label>
  );
}

function QuantityField({ label = "Shares", amount }: { label?: string; amount?: number }) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        name="quantity"
        inputMode="decimal"
        defaultValue={amount ? asTyped(amount) : ""}
        required
        autocomplete="off"
      />
    </label>
  );
}

function holdingOf(typed: string, quantity: number): Holding {
  const symbol = typed.trim();
  if (/^cash( \w{3})?$/i.test(symbol) && !findListing(symbol)) return cash(quantity, unitIn(symbol));
  if (catalogue.value.live) void getPrices([symbol]);
  const listed = listings.value.find((listing) => keyOfHolding(listing) === symbol.toUpperCase());
  return { symbol: listed?.symbol ?? symbol.toUpperCase(), quantity };
}

export function AddHolding() {
  const { onSubmit, problem } = useForm(({ symbol, quantity }, form) => {
    changeHoldings([holdingOf(symbol, typedAmount(quantity))]);
    form.reset();
    form.querySelector("input")?.focus();
  });
  return (
    <>
      <form class="add-holding" aria-label="Add a holding" onSubmit={onSubmit}>
        <SymbolField />
        <QuantityField />
        <button class="button primary">
          <Icon name="plus" />
          Add
        </button>
      </form>
      {problem}
    </>
  );
}

export function EditHolding({ line: { holding, listing }, onClose }: { line: Line; onClose: () => void }) {
  const { onSubmit, problem } = useForm(({ symbol, quantity, unit, short }) => {
    const amount = short ? -Math.abs(typedAmount(quantity)) : typedAmount(quantity);
    const same = { ...holding, quantity: amount, unit: unit ?? holding.unit, quote: undefined };
    const edited = holding.isCash
      ? cash(amount, unit)
      : symbol === holding.symbol
        ? same
        : holdingOf(symbol, amount);
    changeHoldings([edited], [holding]);
    onClose();
  });
  return (
    <Dialog title={holding.symbol} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit}>
        {!holding.isCash && <SymbolField symbol={holding.symbol} />}
        <QuantityField label={holding.isCash ? "Amount" : "Shares"} amount={Math.abs(holding.quantity)} />
        {(holding.isCash || listing?.currency === "") && (
          <label class="field">
            <span>Currency</span>
            <UnitSelect name="unit" unit={holding.unit} />
          </label>
        )}
        <label class="check">
          <input type="checkbox" name="short" defaultChecked={holding.quantity < 0} />
          {holding.isCash ? "Borrowed" : "Sold short"}
        </label>
        {problem}
        <div class="row spread">
          <button class="button primary">Save</button>
          <button
            type="button"
            class="button danger"
            onClick={() => (changeHoldings([], [holding]), onClose())}
          >
            <Icon name="trash" />
            Remove
          </button>
        </div>
      </form>
    </Dialog>
  );
}
