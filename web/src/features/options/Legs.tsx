import { useRef, useState } from "preact/hooks";
import {
  explain,
  hasRoomForOption,
  isOption,
  isQuoted,
  parseLegs,
  problemWith,
} from "../../forecasts/answers/legs";
import type { Strategy } from "../../forecasts/answers/strategy";
import { requoted } from "../../forecasts/chains/legs";
import { HUNDREDTHS } from "../../prices/units";
import { Button } from "../../ui/Button";
import { Problem } from "../../ui/Problem";
import { useForm } from "../../ui/useForm";
import { type Draft, isBlank, splitLegs } from "./drafts";
import { LegNote } from "./LegNote";
import { LegRow } from "./LegRow";
import { Glance } from "./Outcome";
import { presetLegs, PRESETS } from "./presets";
import type { Pricing } from "./pricing";

interface Props {
  pricing: Pricing;
  drafts: Draft[];
  /** Why the address's legs can't be read. */
  error?: unknown;
  strategy?: Strategy;
  multiplier: number;
  onChange: (legs: Draft[]) => void;
}

/** The position's legs, and the ways to add and change them. */
export function Legs({ pricing, drafts, error, strategy, multiplier, onChange }: Props) {
  const { forecast, ahead, contracts } = pricing;
  const { start } = forecast;
  const [chosen, setByVolatility] = useState<boolean>();
  const byVolatility = chosen ?? drafts.some(({ volatility }) => volatility);
  const list = useRef<HTMLDivElement>(null);
  const typed = drafts.filter((leg) => !isBlank(leg));
  const quoted = (leg: Draft) => (contracts ? requoted(leg, contracts) : leg);
  const hundredths = HUNDREDTHS.get(forecast.prices.security.currency);

  const { onSubmit, problem } = useForm(({ text }, form) => {
    const added = parseLegs(splitLegs(text), start, typed).slice(typed.length);
    onChange([...typed, ...added.map((leg) => (isQuoted(leg) ? leg : quoted(leg)))]);
    form.reset();
  });

  /** It is the other side of the last one, as in a spread. */
  function addOption() {
    const { kind = "put", quantity = -1 } = typed.findLast(isOption) ?? {};
    onChange([...typed, { kind, quantity: -quantity, strike: 0, isKindGuessed: !typed.some(isOption) }]);
    setTimeout(() =>
      list.current?.querySelector<HTMLElement>(".leg:last-child [aria-label=Strike]")?.focus(),
    );
  }

  const pricedOf = (leg: Draft) => strategy?.legs.find((one) => one.leg === leg);

  function noteOn(leg: Draft) {
    if (isBlank(leg)) {
      const hint = contracts
        ? "Tap a price in the chain, or type a strike."
        : "Type a strike, and its premium for one share.";
      return <p class="leg-note">{hint}</p>;
    }
    const wrong = problemWith(leg, start);
    if (wrong) return <p class="leg-note doubt">This leg {explain(wrong, start)}</p>;
    const priced = pricedOf(leg);
    return priced && <LegNote priced={priced} pricing={pricing} />;
  }

  return (
    <section class="card stack tight legs" aria-label="Position">
      <div class="row spread">
        <h2>Position</h2>
        <select
          aria-label="Start from a strategy"
          value=""
          onChange={({ currentTarget: select }) => {
            const basis = { start, quantiles: ahead.quantiles, multiplier, contracts };
            onChange(presetLegs(select.value, basis).map(quoted));
            select.value = "";
          }}
        >
          <option value="" disabled>
            Start from a strategy
          </option>
          {Object.keys(PRESETS).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </div>
      <Problem error={error} />
      <div class="leg leg-head">
        <span>Strike</span>
        <select
          aria-label="Options are quoted by"
          value={String(byVolatility)}
          onChange={() => setByVolatility(!byVolatility)}
        >
          <option value="false">{hundredths ? `In ${hundredths.name}` : "Premium"}</option>
          <option value="true">Implied vol.</option>
        </select>
      </div>
      <div ref={list}>
        {drafts.map((leg, i) => (
          <LegRow
            key={i}
            {...{ leg, start, contracts, byVolatility }}
            name={`Leg ${i + 1}`}
            usualPrice={pricedOf(leg)?.price}
            onChange={(changed, isOther) => onChange(drafts.with(i, isOther ? quoted(changed) : changed))}
            onRemove={() => onChange(drafts.toSpliced(i, 1))}
          >
            {noteOn(leg)}
          </LegRow>
        ))}
      </div>
      {strategy && !contracts && <Glance strategy={strategy} />}
      <div class="row">
        <Button icon="plus" disabled={!hasRoomForOption(typed)} onClick={addOption}>
          Option
        </Button>
        <Button
          icon="plus"
          onClick={() => onChange([...typed, { kind: "shares", quantity: multiplier, strike: 0 }])}
        >
          Shares
        </Button>
        {typed.length > 1 && (
          <Button kind="quiet" onClick={() => onChange([])}>
            Clear
          </Button>
        )}
      </div>
      <form class="typed-leg" onSubmit={onSubmit}>
        <input
          name="text"
          aria-label="Type a leg"
          placeholder="Or type: buy put 95 @ 1.20"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          required
        />
        <button class="button">Add</button>
      </form>
      {problem}
    </section>
  );
}
