import { someOf } from "../../prices/messages";
import { SERVICES } from "../../sources";
import type { Instrument } from "../../sources/service";
import { agree, hasAgreed, servicesOn } from "../../store/services";
import { Button } from "../../ui/Button";
import { ConsentButton } from "./Consent";
import { heldInstrument } from "../../store/fetched";
import { Failures, Progress } from "./Progress";
import { useRefresh } from "./useRefresh";

const SYMBOLS_NAMED = 8;

/** Each once, however many accounts hold it and however they spell it. */
function instrumentsOf(symbols: string[]): Instrument[] {
  const all = symbols.flatMap((symbol) => heldInstrument(symbol) ?? []);
  return [...new Map(all.map((instrument) => [instrument.symbol, instrument])).values()];
}

const named = (instruments: Instrument[]): string =>
  someOf(
    instruments.slice(0, SYMBOLS_NAMED).map(({ symbol }) => symbol),
    instruments.length,
  );

/**
 * Fetches and refreshes the prices of held symbols, and of currency pairs such as GBP/USD. What someone holds
 * is more private than what they look up, so this takes a yes of its own. It is never given a quantity.
 */
export function HeldPrices({ symbols }: { symbols: string[] }) {
  const instruments = servicesOn.value ? instrumentsOf(symbols) : [];
  const isAllowed = hasAgreed("holdings");
  const services = [...new Set(instruments.map(({ service }) => service))];
  const unagreed = services.filter((service) => !hasAgreed(service));
  const wanted = isAllowed ? instruments : [];
  const [progress, again] = useRefresh(
    () => wanted,
    [
      wanted
        .map(({ symbol }) => symbol)
        .sort()
        .join(),
      unagreed.join(),
    ],
  );
  if (!instruments.length) return null;
  if (!isAllowed) {
    return (
      <section class="notice row spread live-held" aria-label="Current prices">
        <p>
          <b>Keep these prices up to date?</b> This browser would ask {services.join(" and ")} for{" "}
          {named(instruments)}, which shows what you hold. Quantities are never sent.
        </p>
        <Button kind="primary" onClick={() => agree("holdings")}>
          Fetch my holdings' prices
        </Button>
      </section>
    );
  }
  return (
    <>
      {unagreed.map((name) => (
        <div key={name} class="notice row spread live-held">
          <p>
            The prices of {named(instruments.filter(({ service }) => service === name))} come from {name}.
          </p>
          <ConsentButton service={SERVICES[name]} />
        </div>
      ))}
      <Progress progress={progress} what="your holdings' prices" />
      <Failures failures={progress.failures} again={again} />
    </>
  );
}
