import { CURRENCIES } from "../../../risk/currencies";
import { cash, identified, identityOf, isMoneyFund } from "../../../risk/holdings";
import { catalogue } from "../../../store/catalogue";
import { changeHoldings } from "../../../store/holdings";
import { accepted } from "../../../store/matching";
import { Button } from "../../../ui/Button";
import { plural } from "../../../ui/format";
import { href } from "../../../navigation/route";
import { OriginBadge } from "../../../widgets/symbol/OriginBadge";
import type { Line } from "../lines";
import { fetchNotes, getPrices } from "./CurrentPrices";
import { symbolsOf } from "./labels";

/** Of the holdings that have no match to offer. */
const SHOWN = 6;

function accept(lines: Line[]) {
  const meant = lines.flatMap(({ holding, suggestion }) => (suggestion ? accepted(holding, suggestion) : []));
  const held = lines.map(({ holding }) => holding);
  void changeHoldings(`Chose the prices of ${symbolsOf(lines)}`, meant, held);
}

function Missing({ line }: { line: Line }) {
  const { holding, suggestion, isNamesake } = line;
  const { symbol, currency } = identityOf(holding);
  const code = symbol.toUpperCase();
  const cashIn = isMoneyFund(code) ? "USD" : CURRENCIES.find((one) => one === code);
  const other =
    suggestion && [suggestion.name || suggestion.symbol, suggestion.currency].filter(Boolean).join(", in ");
  const countAsCash = (unit: string) =>
    changeHoldings(`Counted ${code} as cash`, [identified(holding, cash(0, unit))], [holding]);
  return (
    <li class="row spread">
      <p>
        <b>{holding.symbol}</b>{" "}
        <span class="muted small">
          {[holding.name, suggestion && currency].filter(Boolean).join(", in ")}
        </span>
        <small>{fetchNotes.value.get(code)}</small>
        {suggestion && (
          <small>
            {isNamesake
              ? `The prices here are of ${other}, which looks like another security.`
              : `Is it ${other}?`}{" "}
            <OriginBadge {...suggestion} />
          </small>
        )}
      </p>
      {suggestion ? (
        <Button onClick={() => accept([line])}>
          <span>
            Use {suggestion.symbol}
            {isNamesake && " anyway"}
          </span>
        </Button>
      ) : cashIn ? (
        <Button onClick={() => countAsCash(cashIn)}>It is cash</Button>
      ) : (
        <a href={href("forecast", { symbol })} aria-label={`Bring its prices: ${holding.symbol}`}>
          Bring its prices
        </a>
      )}
    </li>
  );
}

export function MissingPrices({ lines }: { lines: Line[] }) {
  const missing = lines.filter(({ lacks }) => lacks === "prices");
  if (!missing.length) return null;
  const symbols = missing.map(({ holding }) => identityOf(holding).symbol);
  const likely = missing.filter(({ suggestion, isNamesake }) => suggestion && !isNamesake);
  const others = missing.filter((line) => !likely.includes(line));
  const shown = [...likely, ...others.filter((line, at) => line.suggestion ?? at < SHOWN)];
  return (
    <section class="card stack tight" aria-label="Holdings with no prices">
      <div class="row spread">
        <h2>No prices here for {plural(missing.length, "holding")}</h2>
        {likely.length > 1 && (
          <Button kind="primary" onClick={() => accept(likely)}>
            Accept {likely.length} matches
          </Button>
        )}
        {catalogue.value.live && (
          <Button kind="primary" onClick={() => getPrices(symbols)}>
            Get current prices
          </Button>
        )}
      </div>
      <ul class="missing-prices">
        {shown.map((line) => (
          <Missing key={line.holding.symbol} line={line} />
        ))}
      </ul>
      {missing.length > shown.length && (
        <p class="muted small">The rest are marked among the holdings below.</p>
      )}
    </section>
  );
}
