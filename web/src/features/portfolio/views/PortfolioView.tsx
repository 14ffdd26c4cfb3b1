import { useEffect } from "preact/hooks";
import { listings } from "../../../store/catalogue";
import { changeHoldings, holdings, isUnsaved, tieHoldings, totalCurrency } from "../../../store/holdings";
import { hasAgreed } from "../../../store/services";
import { Button } from "../../../ui/Button";
import { Problem } from "../../../ui/Problem";
import { portfolioOf } from "../lines";
import { Currencies, needsCurrency } from "./Currencies";
import { CurrentPrices } from "./CurrentPrices";
import { AddHolding } from "./HoldingForms";
import { Holdings } from "./Holdings";
import { ImportNotice, ImportHoldings } from "./ImportHoldings";
import { MissingPrices } from "./MissingPrices";
import { Results } from "./Results";
import { useAnalysis } from "./useAnalysis";
import "./portfolio.css";

const EXAMPLE = [40, 25, 30, 60, 20];

function Empty() {
  const known = listings.value.filter(({ symbol, currency }) => currency && !symbol.startsWith("^"));
  const example = known
    .slice(0, EXAMPLE.length)
    .map(({ symbol, from }, i) => ({ symbol, quantity: EXAMPLE[i], usesSample: from === "sample" }));
  return (
    <section class="card empty">
      <h2>What could your holdings gain or lose together?</h2>
      <p>
        Add them above, or import your broker's list of holdings, to see where the total may be in a year,
        what a crash would cost, and what selling some would change.
      </p>
      {example.length > 1 && (
        <Button onClick={() => changeHoldings("Added an example", example)}>Try an example</Button>
      )}
    </section>
  );
}

export default function PortfolioView() {
  const held = holdings.value;
  const { lines, value, latest, error } = useAnalysis(held, totalCurrency.value);
  useEffect(() => void tieHoldings(), [held]);
  const portfolio = { ...(latest ?? portfolioOf(lines, totalCurrency.value)), rows: lines };

  // Someone who lacks nothing and hasn't said yes is not asked ahead of their figures on every visit.
  const isFetchingFirst = hasAgreed("holdings") || (latest?.rows ?? lines).some(({ lacks }) => lacks);
  if (!held) return null;
  return (
    <>
      <div class="page-head">
        <div>
          <h1>Portfolio</h1>
          <p class="muted">Your holdings stay on this device.</p>
        </div>
        <ImportHoldings />
      </div>
      <AddHolding />
      <ImportNotice />
      {isUnsaved.value && (
        <p class="notice warn">
          This browser won't store your holdings. Export them before you close the page.
        </p>
      )}
      {error !== undefined && <Problem error={error} />}
      {held.length ? (
        <>
          {isFetchingFirst && <CurrentPrices {...portfolio} />}
          <div class="grid to-settle">
            <MissingPrices lines={value?.rows ?? lines} />
            {latest && needsCurrency(latest) && <Currencies analysis={latest} />}
          </div>
          <div class="results stack" aria-busy={!value && error === undefined}>
            {latest ? (
              <Results analysis={latest} isCurrent={!!value} />
            ) : (
              <>
                {error === undefined && <div class="skeleton portfolio-waiting" />}
                <Holdings rows={lines} isCurrent={false} />
              </>
            )}
          </div>
          {!isFetchingFirst && <CurrentPrices {...portfolio} />}
          {latest && !needsCurrency(latest) && <Currencies analysis={latest} />}
        </>
      ) : (
        <Empty />
      )}
    </>
  );
}
