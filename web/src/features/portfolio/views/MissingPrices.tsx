import { catalogue } from "../../../store/catalogue";
import { CURRENCIES } from "../../../risk/currencies";
import { cash, identified } from "../../../risk/holdings";
import type { Book, Line } from "../lines";
import { changeHoldings } from "../../../store/holdings";
import { href } from "../../../ui/route";
import { OriginBadge } from "../../symbol/OriginBadge";
import { plural } from "../../../ui/format";
import { asked, getPrices } from "./CurrentPrices";

const SHOWN = 6;

function accept({ holding, suggestion }: Line) {
  if (!suggestion) return;
  const { symbol, from } = suggestion;
  changeHoldings([identified(holding, { symbol, usesSample: from === "sample" })], [holding]);
}

function Missing({ line }: { line: Line }) {
  const { holding, suggestion } = line;
  const code = holding.symbol.toUpperCase();
  return (
    <li class="row spread">
      <p>
        <b>{holding.symbol}</b> <span class="muted small">{holding.name}</span>
        <small>{asked.value.get(code)}</small>
        {suggestion && (
          <small>
            Is it {[suggestion.name || suggestion.symbol, suggestion.currency].filter(Boolean).join(", in ")}?{" "}
            <OriginBadge {...suggestion} />
          </small>
        )}
      </p>
      {suggestion ? (
        <button type="button" class="button" onClick={() => accept(line)}>
          <span>Use {suggestion.symbol}</span>
        </button>
      ) : CURRENCIES.includes(code) ? (
        <button
          type="button"
          class="button"
          onClick={() => changeHoldings([identified(holding, cash(0, code))], [holding])}
        >
          It is cash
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
