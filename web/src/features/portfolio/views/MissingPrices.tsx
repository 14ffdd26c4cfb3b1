import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { catalogue, fetchLive } from "../../../store/catalogue";
import { isTicker } from "../../../prices/read/words";
import { identified } from "../holdings";
import type { Book, Line } from "../lines";
import { changeHoldings } from "../store";
import { href } from "../../../ui/route";
import { OriginBadge } from "../../symbol/OriginBadge";
import { plural } from "../../../ui/format";

const SHOWN = 6;
const FETCHING = "Getting its prices…";

/** What became of each symbol that the backend was asked for. */
const asked = signal<ReadonlyMap<string, string>>(new Map());

/** One at a time, as the source prefers. Only what looks like a ticker is sent. */
export async function getPrices(symbols: string[]): Promise<void> {
  const note = (symbol: string, text: string) => (asked.value = new Map(asked.value).set(symbol, text));
  const tickers = symbols.map((symbol) => symbol.toUpperCase()).filter(isTicker);
  for (const symbol of tickers) note(symbol, FETCHING);
  for (const symbol of tickers)
    note(
      symbol,
      await fetchLive(symbol).then(
        () => "",
        (error: Error) => error.message,
      ),
    );
}

/** Under `serve`, bring the stored symbols that are held up to date, once a visit. */
export function useCurrentPrices({ lines }: Book): void {
  useEffect(() => {
    const stored = lines.flatMap(({ listing }) => (listing?.from === "site" ? [listing.symbol] : []));
    if (catalogue.value.live) void getPrices(stored.filter((symbol) => !asked.value.has(symbol)));
  }, [lines]);
}

function accept({ holding, suggestion }: Line) {
  if (!suggestion) return;
  const { symbol, from } = suggestion;
  changeHoldings([identified(holding, { symbol, usesSample: from === "sample" })], [holding]);
}

function Missing({ line }: { line: Line }) {
  const { holding, suggestion } = line;
  return (
    <li class="row spread">
      <p>
        <b>{holding.symbol}</b> <span class="muted small">{holding.name}</span>
        <small>{asked.value.get(holding.symbol.toUpperCase())}</small>
        {suggestion && (
          <small>
            Is it {[suggestion.name || suggestion.symbol, suggestion.currency].filter(Boolean).join(", in ")}?{" "}
            <OriginBadge from={suggestion.from} />
          </small>
        )}
      </p>
      {suggestion ? (
        <button type="button" class="button" onClick={() => accept(line)}>
          <span>Use {suggestion.symbol}</span>
        </button>
      ) : (
        <a
          href={href("forecast", { symbol: holding.symbol })}
          aria-label={`Bring its prices: ${holding.symbol}`}
        >
          Bring its prices
        </a>
      )}
    </li>
  );
}

export function MissingPrices({ book }: { book: Book }) {
  const missing = book.lines.filter(({ lacks }) => lacks === "prices");
  if (!missing.length) return null;
  const symbols = missing.map(({ holding }) => holding.symbol);
  const shown = missing.toSorted((a, b) => Number(!a.suggestion) - Number(!b.suggestion)).slice(0, SHOWN);
  return (
    <section class="card stack tight" aria-label="Holdings with no prices">
      <div class="row spread">
        <h2>No prices here for {plural(missing.length, "holding")}</h2>
        {catalogue.value.live && (
          <button type="button" class="button primary" onClick={() => getPrices(symbols)}>
            Get current prices
          </button>
        )}
      </div>
      <ul class="missing-prices">
        {shown.map((line) => (
          <Missing key={line.holding.symbol} line={line} />
        ))}
      </ul>
      {missing.length > SHOWN && <p class="muted small">The rest are marked among the holdings below.</p>}
    </section>
  );
}
