import type { ComponentProps } from "preact";
import { useId, useMemo } from "preact/hooks";
import { isUnitKnown } from "../../../risk/brokerPrice";
import { unitIn } from "../../../risk/currencies";
import { cash, type Holding, identified, isMoneyFund, keyOfHolding } from "../../../risk/holdings";
import { catalogue, findListing, listings } from "../../../store/catalogue";
import { changeHoldings } from "../../../store/holdings";
import { FormDialog } from "../../../ui/Dialog";
import { Field } from "../../../ui/Field";
import { formatQuantity } from "../../../ui/format";
import { Icon } from "../../../ui/Icon";
import { asTyped } from "../../../ui/typedNumber";
import { useForm } from "../../../ui/useForm";
import type { Row } from "../analysis";
import { typedQuantity, typedShares } from "../read/amounts";
import { UnitSelect } from "./Currencies";
import { getPrices } from "./CurrentPrices";

type SymbolFieldProps = Pick<
  ComponentProps<"input">,
  "placeholder" | "defaultValue" | "value" | "onInput"
> & {
  label?: string;
};

export function SymbolField({ label = "Symbol", ...input }: SymbolFieldProps) {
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
      <span>{label}</span>
      <input
        name="symbol"
        list={id}
        placeholder="AAPL or cash"
        required
        maxLength={120}
        autocomplete="off"
        autocapitalize="characters"
        spellcheck={false}
        {...input}
      />
      <datalist id={id}>{options}</datalist>
    </label>
  );
}

function QuantityField({ label = "Shares", amount }: { label?: string; amount?: number }) {
  return <Field label={label} name="quantity" defaultValue={amount ? asTyped(amount) : ""} required />;
}

function ShortBox({ holding }: { holding?: Holding }) {
  return (
    <label class="check">
      <input type="checkbox" name="short" defaultChecked={!!holding && holding.quantity < 0} />
      {holding?.isCash ? "Borrowed" : "Sold short"}
    </label>
  );
}

const signed = (amount: number, short?: string): number => (short ? -Math.abs(amount) : amount);

function holdingOf({ symbol: typed, quantity: amount, short }: Record<string, string>): Holding {
  const symbol = typed.trim();
  if (!symbol) throw new Error("Type a symbol, such as AAPL, or “cash”.");
  if (/^(cash( \w{3})?|\w{3} cash)$/i.test(symbol) && !findListing(symbol))
    return cash(signed(typedQuantity(amount), short), unitIn(`${symbol} ${amount}`));
  if (isMoneyFund(symbol)) return cash(signed(typedQuantity(amount), short), "USD");
  const quantity = signed(typedShares(amount), short);
  if (catalogue.value.live) void getPrices([symbol]);
  const listed = listings.value.find((listing) => keyOfHolding(listing) === symbol.toUpperCase());
  return { symbol: listed?.symbol ?? symbol.toUpperCase(), quantity };
}

const described = ({ symbol, quantity }: Holding): string => `${formatQuantity(quantity)} ${symbol}`;

export function AddHolding() {
  const { onSubmit, problem } = useForm((fields, form) => {
    const holding = holdingOf(fields);
    void changeHoldings(`Added ${described(holding)}`, [holding]);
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
        <ShortBox />
      </form>
      {problem}
    </>
  );
}

function edited({ holding, listing, unit: shown }: Row, fields: Record<string, string>): Holding {
  const { symbol, quantity: amount, unit = shown, short } = fields;
  if (holding.isCash) return { ...holding, ...cash(signed(typedQuantity(amount), short), unit) };
  if (symbol.trim().toUpperCase() === keyOfHolding(holding))
    return { ...holding, quantity: signed(typedShares(amount), short), ...(unit !== shown && { unit }) };
  const other = holdingOf(fields);
  // A new symbol for a holding that had prices is another holding, not a name for the same one.
  return listing ? other : identified({ ...holding, quantity: other.quantity, securityId: undefined }, other);
}

export function EditHolding({ line, onClose }: { line: Row; onClose: () => void }) {
  const { holding, prices } = line;
  function save(fields: Record<string, string>) {
    const changed = edited(line, fields);
    void changeHoldings(`Changed ${described(holding)} to ${described(changed)}`, [changed], [holding]);
  }
  const remove = {
    label: "Remove",
    onClick: () => changeHoldings(`Removed ${described(holding)}`, [], [holding]),
  };
  return (
    <FormDialog title={holding.symbol} onSave={save} remove={remove} onClose={onClose}>
      {!holding.isCash && <SymbolField defaultValue={holding.symbol} />}
      <QuantityField label={holding.isCash ? "Amount" : "Shares"} amount={Math.abs(holding.quantity)} />
      {(holding.isCash || (prices && !isUnitKnown(prices.security))) && (
        <label class="field">
          <span>Currency</span>
          <UnitSelect unit={line.unit} />
        </label>
      )}
      <ShortBox holding={holding} />
    </FormDialog>
  );
}
