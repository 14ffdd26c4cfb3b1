import { useId, useState } from "preact/hooks";
import { catalogue, type Listing, listings } from "../../store/catalogue";
import { hasAgreed, servicesOn } from "../../store/services";
import { mayBeServed } from "../services/onDemand";
import { stopImporting } from "../importing/importer";
import { select } from "../../navigation/selection";
import { Icon } from "../../ui/Icon";
import { OriginBadge } from "./OriginBadge";

const MOST_OPTIONS = 8;
const SHORT_TICKER = 2;

type Option = Pick<Listing, "symbol" | "from" | "name">;

function optionsFor(typed: string): Option[] {
  const query = typed.trim().toUpperCase();
  const closeness = ({ symbol, name }: Listing) => {
    const [ticker, words] = [symbol.toUpperCase(), ` ${name.toUpperCase()}`];
    const tests = [
      ticker === query,
      ticker.startsWith(query),
      words.includes(` ${query}`),
      ticker.includes(query),
    ];
    return tests.indexOf(true);
  };
  const matches = listings.value
    .map((listing) => ({ listing, rank: closeness(listing) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank);
  const found = matches.slice(0, MOST_OPTIONS).map(({ listing }) => listing);
  if (!query || matches.some(({ listing, rank }) => rank === 0 && listing.from !== "sample")) return found;

  const isServed = (symbol: string) => servicesOn.value && mayBeServed(symbol);
  const isFetched = (symbol: string) =>
    catalogue.value.live || (isServed(symbol) && hasAgreed("Twelve Data"));
  const name = catalogue.value.live || isServed(query) ? "Get current prices" : "See how to get its prices";
  const asTyped: Option = { symbol: query, from: "site", name };
  // Enter takes the first. A sample is old, so where any symbol can be fetched its current prices come before it.
  const current =
    found[0]?.from === "sample" && isFetched(found[0].symbol)
      ? [{ ...asTyped, symbol: found[0].symbol }]
      : [];
  // A short ticker, such as F, is the start of many others: it leads where it can be fetched.
  const isShort = isFetched(query) && query.length <= SHORT_TICKER && current[0]?.symbol !== query;
  if (isShort) return [asTyped, ...found];
  return [...current, ...found, ...(current[0]?.symbol === query ? [] : [asTyped])];
}

export function Search() {
  const id = useId();
  const [query, setQuery] = useState("");
  const [active, setActive] = useState<number>();
  const options = active === undefined ? [] : optionsFor(query);

  function choose(option: Option) {
    setQuery("");
    setActive(undefined);
    stopImporting();
    select(option);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActive(active === undefined ? 0 : (active + step + options.length) % options.length);
    else if (event.key === "Enter" && options[active ?? 0]) choose(options[active ?? 0]);
    else if (event.key === "Escape") setActive(undefined);
    else return;
    event.preventDefault();
  }

  return (
    <div class="search">
      <Icon name="search" />
      <input
        role="combobox"
        aria-label="Search for a symbol"
        aria-controls={id}
        aria-expanded={options.length > 0}
        aria-activedescendant={options.length ? `${id}-${active}` : undefined}
        aria-autocomplete="list"
        placeholder={catalogue.value.live || servicesOn.value ? "Any symbol" : "Symbol or name"}
        autocomplete="off"
        autocapitalize="characters"
        spellcheck={false}
        value={query}
        onInput={(event) => (setQuery(event.currentTarget.value), setActive(0))}
        onClick={() => setActive(0)}
        onBlur={() => setActive(undefined)}
        onKeyDown={onKeyDown}
      />
      {/* Pressing the list must not take the focus from the input, which would close it. */}
      <ul
        id={id}
        role="listbox"
        aria-label="Symbols"
        hidden={!options.length}
        onMouseDown={(event) => event.preventDefault()}
      >
        {options.map((option, i) => (
          <li
            key={`${option.from} ${option.symbol}`}
            id={`${id}-${i}`}
            role="option"
            aria-selected={i === active}
            onClick={() => choose(option)}
          >
            <b>{option.symbol}</b> <span class="muted">{option.name}</span> <OriginBadge {...option} />
          </li>
        ))}
      </ul>
    </div>
  );
}
