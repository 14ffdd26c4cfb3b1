import type { ComponentChildren } from "preact";
import { isOption } from "../../forecasts/answers/legs";
import { usualKind } from "../../forecasts/answers/valuation";
import { nearestStrike } from "../../forecasts/chains/legs";
import type { Contract } from "../../prices/chain";
import { IconButton } from "../../ui/Button";
import { decimalsFor, formatMoney } from "../../ui/format";
import { NumberField } from "../../ui/NumberField";
import { typedAmount, typedNumber, typedPercent, typedPrice } from "../../ui/typedNumber";
import type { Draft } from "./drafts";

interface Props {
  leg: Draft;
  name: string;
  start: number;
  contracts?: Contract[];
  /** The price that stands in while none is typed. */
  usualPrice?: number;
  /** Options are quoted by their implied volatility, not their premium. */
  byVolatility: boolean;
  /** `isOther` says that it is now another contract or side, which a chain would price differently. */
  onChange: (leg: Draft, isOther?: boolean) => void;
  onRemove: () => void;
  children: ComponentChildren;
}

/** One leg's boxes, on one line even on a phone, over what is said of it. */
export function LegRow(props: Props) {
  const { leg, name, start, contracts = [], usualPrice, byVolatility, onChange, onRemove, children } = props;
  // Its sign is kept while the count is being typed.
  const side = leg.quantity < 0 || Object.is(leg.quantity, -0) ? -1 : 1;

  const kindAt = (strike: number) => (leg.isKindGuessed && strike ? usualKind(strike, start) : leg.kind);
  const setStrike = (strike = 0) =>
    onChange({ ...leg, strike, kind: kindAt(strike), isStrikeRelative: false }, true);

  function readStrike(text: string): number {
    const typed = typedPrice(text, start);
    if (!text.includes("%")) return Number(typed.toFixed(decimalsFor(start) + 1));
    return nearestStrike(kindAt(typed), Number(typed.toFixed(decimalsFor(start))), contracts);
  }

  return (
    <div class="leg" role="group" aria-label={name}>
      <select
        aria-label="Buy or sell"
        class={side < 0 ? "sell" : "buy"}
        value={side}
        onChange={() => onChange({ ...leg, quantity: -leg.quantity }, true)}
      >
        <option value={1}>Buy</option>
        <option value={-1}>Sell</option>
      </select>
      <div class={isOption(leg) ? undefined : "share-count"}>
        <NumberField
          label={isOption(leg) ? "Contracts" : "Shares"}
          suffix={isOption(leg) ? undefined : "shares"}
          value={Math.abs(leg.quantity) || undefined}
          read={(text) => typedNumber(text, { near: 100 })}
          onChange={(count) => onChange({ ...leg, quantity: side * (Math.abs(count ?? 0) || 0) })}
        />
      </div>
      {isOption(leg) && (
        <>
          <select
            aria-label="Put or call"
            value={leg.kind}
            onChange={() =>
              onChange({ ...leg, kind: leg.kind === "put" ? "call" : "put", isKindGuessed: false }, true)
            }
          >
            <option value="put">Put</option>
            <option value="call">Call</option>
          </select>
          <NumberField
            label="Strike"
            needsSigns
            value={leg.strike === 0 ? undefined : leg.strike}
            read={readStrike}
            onChange={setStrike}
          />
        </>
      )}
      {byVolatility && isOption(leg) ? (
        <NumberField
          key="volatility"
          label="Implied volatility"
          suffix="%"
          value={leg.volatility && Number((100 * leg.volatility).toPrecision(12))}
          read={(text) => typedPercent("iv", text)}
          onChange={(percent) => onChange({ ...leg, price: undefined, volatility: percent && percent / 100 })}
        />
      ) : (
        <NumberField
          key="price"
          label={isOption(leg) ? "Premium" : "Share price"}
          placeholder={usualPrice === undefined ? undefined : formatMoney(usualPrice, "", start)}
          value={leg.price}
          read={(text) => Number(typedAmount(text, isOption(leg) ? start / 50 : start))}
          onChange={(price) => onChange({ ...leg, price, volatility: undefined })}
        />
      )}
      <IconButton icon="close" label="Remove" onClick={onRemove} />
      {children}
    </div>
  );
}
