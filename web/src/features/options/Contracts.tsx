import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { hasRoomForOption, type Leg } from "../../forecasts/answers/legs";
import type { ValuedContract } from "../../forecasts/chains/expiry";
import { priceFor } from "../../forecasts/chains/legs";
import { formatChance, formatMoney, formatPercent, formatQuantity } from "../../ui/format";
import { ScrollingTable } from "../../ui/ScrollingTable";
import { Segmented } from "../../ui/Segmented";
import { afterTap, isBlank } from "./drafts";
import { DOUBTS, VERDICTS } from "./wording";

type Tap = (contract: ValuedContract, side: number) => void;

const briefChance = (chance: number) => formatChance(chance).replace("under ", "<").replace("over ", ">");

/** Make a contract's row. `held` is the sign of the leg that holds it, or 0. */
function rowOf(contract: ValuedContract, start: number, held: number, tap: Tap) {
  const { kind, strike, verdict, doubt } = contract;
  const price = (value = NaN) => formatMoney(value, "", start);
  return (
    <tr class={(kind === "call" ? strike < start : strike > start) ? "in-the-money" : undefined}>
      <th scope="row">{formatQuantity(strike)}</th>
      {[-1, 1].map((side) => (
        <td key={side} class="quote">
          <button
            type="button"
            class={side < 0 ? "sell" : "buy"}
            aria-label={`${side < 0 ? "Sell" : "Buy"} the ${strike} ${kind} at ${price(priceFor(contract, side))}`}
            aria-pressed={held === side}
            disabled={!priceFor(contract, side) && held !== side}
            onClick={() => tap(contract, side)}
          >
            {price(priceFor(contract, side))}
          </button>
        </td>
      ))}
      <td>
        {price(contract.fairPremium)}
        <small class={verdict}>{verdict ? VERDICTS[verdict] : doubt && DOUBTS[doubt]}</small>
      </td>
      <td class="wide-only">{formatPercent(contract.impliedVolatility, 1)}</td>
      <td class="wide-only">{formatPercent(contract.fairVolatility, 1)}</td>
      <td class="wide-only">{briefChance(contract.pTouch)}</td>
      <td>{briefChance(contract.pItm)}</td>
    </tr>
  );
}

interface Props {
  contracts: ValuedContract[];
  start: number;
  legs: Leg[];
  onChange: (legs: Leg[]) => void;
}

/** One expiry's puts or calls. A tap on a bid or an ask makes a leg. */
export function Contracts({ contracts, start, legs, onChange }: Props) {
  const hasPuts = contracts.some(({ kind }) => kind === "put");
  const [kind, setKind] = useState<Leg["kind"]>(hasPuts ? "put" : "call");
  const shown = useMemo(() => contracts.filter((contract) => contract.kind === kind), [contracts, kind]);
  const latest = useRef({ legs, onChange });
  latest.current = { legs, onChange };
  const [tap] = useState((): Tap => (contract, side) => {
    latest.current.onChange(afterTap(latest.current.legs, contract, side));
  });

  // An expiry has hundreds of rows. Preact skips each one that it is given again, so only a leg's are redrawn.
  const plainRows = useMemo(() => shown.map((contract) => rowOf(contract, start, 0, tap)), [shown, start]);
  const sides = new Map(
    legs.filter((leg) => leg.kind === kind).map((leg) => [leg.strike, Math.sign(leg.quantity)]),
  );
  const rows = useMemo(
    () => (
      <tbody>
        {shown.map((contract, i) => {
          const held = sides.get(contract.strike);
          return held ? rowOf(contract, start, held, tap) : plainRows[i];
        })}
      </tbody>
    ),
    [plainRows, [...sides].join()],
  );

  // The list opens on a leg, or else with the price now near its edge and the options out of the money in sight.
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const held = legs.find((leg) => leg.kind === kind && !isBlank(leg));
    const at = shown.findIndex(({ strike }) => strike >= (held?.strike ?? start));
    const list = frame.current?.querySelector(".table-scroll");
    const row = [...(list?.querySelectorAll<HTMLElement>("tbody tr") ?? [])].at(at);
    const depth = held ? 0.5 : kind === "put" ? 0.8 : 0.25;
    if (list && row) list.scrollTop = row.offsetTop - depth * list.clientHeight;
  }, [kind, contracts[0]?.expiry]);

  const isFull = !hasRoomForOption(legs.filter((leg) => !isBlank(leg)));
  const isByLast = shown.some(({ last }) => last > 0);
  return (
    <div class="stack tight" ref={frame}>
      <div class="row spread">
        <Segmented
          label="Kind of option"
          options={[
            ["put", "Puts"],
            ["call", "Calls"],
          ]}
          value={kind}
          onChange={setKind}
        />
        <p class="muted small" role="status">
          {isFull ? "Six options is the most." : "Tap a price to add a leg."}
        </p>
      </div>
      <ScrollingTable label="Contracts" class="contracts">
        <thead>
          <tr>
            <th>Strike</th>
            <th class="quote">Sell at {isByLast ? "last" : "bid"}</th>
            <th class="quote">Buy at {isByLast ? "last" : "ask"}</th>
            <th>Fair value and verdict</th>
            <th class="wide-only">Implied volatility</th>
            <th class="wide-only">Our volatility</th>
            <th class="wide-only">Touches it</th>
            <th>In the money</th>
          </tr>
        </thead>
        {rows}
      </ScrollingTable>
    </div>
  );
}
