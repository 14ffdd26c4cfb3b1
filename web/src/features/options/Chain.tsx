import { useMemo, useState } from "preact/hooks";
import type { Leg } from "../../forecasts/answers/legs";
import type { Strategy } from "../../forecasts/answers/strategy";
import { openChain } from "../../importing/status";
import { href } from "../../navigation/route";
import { catalogue, type Listing } from "../../store/catalogue";
import { fetchChain } from "../../store/fetchChain";
import { Field } from "../../ui/Field";
import { Button } from "../../ui/Button";
import { dayOf, formatDay } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { useAsync } from "../../ui/useAsync";
import { setChain, showChains } from "../../widgets/importing/chains";
import { Contracts } from "./Contracts";
import { Glance } from "./Outcome";
import type { Pricing } from "./pricing";
import { VolatilityChart } from "./VolatilityChart";

const SYMBOLS_OFFERED = 3;

/** Under `serve`, the button that fetches a symbol's chain. */
export function FetchChain({ listing }: { listing: Listing }) {
  const [tries, setTries] = useState(0);
  const { value: isDone, error } = useAsync(
    (signal) =>
      tries
        ? fetchChain(listing.symbol).then((chains) => signal.aborted || (showChains(chains), true))
        : undefined,
    [tries],
  );
  if (!catalogue.value.live || listing.from !== "site") return null;
  const isBusy = tries > 0 && !isDone && !error;
  return (
    <>
      <Button disabled={isBusy} onClick={() => setTries(tries + 1)}>
        {isBusy ? "Fetching…" : "Fetch the option chain"}
      </Button>
      <Problem error={error} />
    </>
  );
}

const CloseChain = () => <Button onClick={() => setChain()}>Close the chain</Button>;

interface Props {
  /** The day of the quotes. */
  day?: number;
  pricing: Pricing;
  legs: Leg[];
  strategy?: Strategy;
  onChange: (legs: Leg[]) => void;
}

/** The chosen expiry's volatilities and contracts. */
export function ChainCard({ day, pricing, legs, strategy, onChange }: Props) {
  const [{ contracts }, { start }] = [pricing, pricing.forecast];
  const chart = useMemo(() => contracts && <VolatilityChart {...{ contracts, start }} />, [pricing]);
  return (
    <section class="card stack chain" aria-label="Chain">
      <div class="row spread">
        <h2>Chain{day !== undefined && ` of ${formatDay(day)}`}</h2>
        <CloseChain />
      </div>
      {chart}
      {contracts ? (
        <div class="stack">
          <Contracts {...{ contracts, start, legs, onChange }} />
          {strategy && <Glance strategy={strategy} />}
        </div>
      ) : (
        <p class="notice">None of its options expire on this day. Choose one of its expiries.</p>
      )}
    </section>
  );
}

/** Why the open chain can't be used with the prices of `symbol`, and what can be done about it. */
export function Refusal({ message, symbol }: { message: string; symbol: string }) {
  const open = openChain.value;
  if (!open) return null;
  const [{ contracts, namedExpiry }] = open.chains;
  const named = [...new Set(open.chains.map((chain) => chain.symbol))].filter(Boolean);
  const others = named.includes(symbol.toUpperCase()) ? [] : named.slice(0, SYMBOLS_OFFERED);
  return (
    <section class="card stack" aria-label="The chain">
      <Problem error={message} />
      <div class="row fields">
        {!namedExpiry && contracts.some(({ expiry }) => !expiry) && (
          <Field
            label="The chain's expiry"
            type="date"
            onChange={({ currentTarget }) => {
              if (dayOf(currentTarget.value) > 0) setChain({ ...open, expiry: dayOf(currentTarget.value) });
            }}
          />
        )}
        {others.map((other) => (
          <a key={other} class="button primary" href={href("options", { symbol: other })}>
            Get the prices of {other}
          </a>
        ))}
        <CloseChain />
      </div>
    </section>
  );
}
