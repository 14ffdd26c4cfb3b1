import type { Step, Trade } from "../../../risk/whatIf";
import { formatPercent, formatQuantity } from "../../../ui/format";
import { IconButton } from "../../../ui/Button";
import { NumberField } from "../../../ui/NumberField";
import { Select } from "../../../ui/Select";
import { href } from "../../../navigation/route";
import { typedNumber } from "../../../ui/typedNumber";
import type { Row } from "../analysis";
import { SymbolField } from "./HoldingForms";
import { money, sharesOf, whyLeftOut } from "./labels";

/** In percent. */
const SLIDER_STEP = 5;

interface Props {
  step: Step;
  trade?: Trade;
  /** The step's symbol, if it is held or has prices here. */
  row?: Row;
  sellable: Row[];
  currency: string;
  isWaiting: boolean;
  /** With nothing, the step is taken out. */
  onChange: (step?: Step) => void;
}

export function NoPrices({ symbol }: { symbol: string }) {
  return (
    <>
      No prices for {symbol} here. <a href={href("forecast", { symbol })}>Bring its prices</a>
    </>
  );
}

function Outcome({ step: { kind, symbol }, trade, row, currency, isWaiting }: Props) {
  if (trade && row) {
    const amount = row.holding.isCash
      ? `${formatQuantity(Math.abs(trade.shares))} ${row.unit}`
      : sharesOf(trade.shares);
    const verb = trade.shares < 0 ? "Sells" : kind === "sell" ? "Buys back" : "Buys";
    if (trade.shares) return <>{`${verb} ${amount} for ${money(Math.abs(trade.cost), currency)}.`}</>;
    return <>{kind === "buy" && "Type how much to spend."}</>;
  }
  if (row) return <>{whyLeftOut(row)}</>;
  if (!symbol.trim() || isWaiting) return null;
  if (kind === "sell") return <>You no longer hold {symbol}.</>;
  return <NoPrices symbol={symbol.trim()} />;
}

export function StepForm(props: Props) {
  const { step, row, sellable, currency, onChange } = props;
  const verb = (row?.holding.quantity ?? 0) < 0 ? "Buy back" : "Sell";
  return (
    <div class="step" role="group" aria-label={step.kind === "sell" ? "A sale" : "A purchase"}>
      {step.kind === "sell" ? (
        <>
          <Select
            label={verb}
            options={sellable.map(({ holding: { symbol } }) => [symbol, symbol])}
            value={step.symbol}
            onChange={(symbol) => onChange({ ...step, symbol })}
          />
          <label class="field">
            <span>{step.share < 1 ? formatPercent(step.share) : "All"} of it</span>
            <input
              type="range"
              min={SLIDER_STEP}
              step={SLIDER_STEP}
              value={Math.round(100 * step.share)}
              onInput={({ currentTarget }) => onChange({ ...step, share: currentTarget.valueAsNumber / 100 })}
            />
          </label>
        </>
      ) : (
        <>
          <SymbolField
            label="Buy"
            placeholder="Symbol"
            value={step.symbol}
            onInput={({ currentTarget }) => onChange({ ...step, symbol: currentTarget.value })}
          />
          <NumberField
            label={currency ? `For, in ${currency}` : "For"}
            value={step.amount}
            placeholder={step.amount === undefined && props.trade?.shares ? "Proceeds" : "Amount"}
            read={(text) => (text.includes("%") ? NaN : Math.abs(typedNumber(text)))}
            onChange={(amount) => onChange({ ...step, amount })}
          />
        </>
      )}
      <IconButton icon="close" label="Take this step out" onClick={() => onChange()} />
      <p class="muted small" role="status">
        <Outcome {...props} />
      </p>
    </div>
  );
}
