import { useMemo } from "preact/hooks";
import { catalogue, listings } from "../../../store/catalogue";
import { modelLabel, modelsFor, openModel } from "../../../engine/models";
import { analyse } from "../analysis";
import { bookOf } from "../lines";
import { changeHoldings, holdings, isUnsaved, rates, totalCurrency } from "../store";
import { route } from "../../../ui/route";
import { scoredHorizon } from "../../symbol/verdict";
import { Problem } from "../../../ui/Problem";
import { useAsync } from "../../../ui/useAsync";
import { Currencies } from "./Currencies";
import { Holdings } from "./Holdings";
import { AddHolding } from "./HoldingForms";
import { ChangeNotice, ImportHoldings } from "./ImportHoldings";
import { Losses } from "./Losses";
import { MissingPrices, useCurrentPrices } from "./MissingPrices";
import { CashOnly, Summary } from "./Summary";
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
        Add them above, or import your broker's list of holdings, to see the likely range of the total, what a
        bad spell would cost, and where the risk comes from.
      </p>
      {example.length > 1 && (
        <button type="button" class="button" onClick={() => changeHoldings(example)}>
          Try an example
        </button>
      )}
    </section>
  );
}

export default function PortfolioView() {
  const { days } = route.value.params;
  const wanted = totalCurrency.value;
  const horizon = scoredHorizon(Number(days) || 20);
  const [published] = modelsFor("");
  const held = holdings.value;
  const setting = { listings: listings.value, isLive: !!catalogue.value.live, rates: rates.value, wanted };
  const book = useMemo(() => bookOf(held ?? [], setting), [held, ...Object.values(setting)]);
  useCurrentPrices(book);
  const { value, latest, error } = useAsync(
    async (signal) => (book.lines.length ? analyse(book, await openModel(published), signal) : undefined),
    [book],
  );
  const risk = latest?.simulation?.risks.find((one) => one.horizon === horizon);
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
      <ChangeNotice />
      {isUnsaved.value && (
        <p class="notice warn">
          This browser won't store your holdings. Export them before you close the page.
        </p>
      )}
      {error !== undefined && <Problem error={error} />}
      {held.length ? (
        <>
          <div class="grid questions">
            <MissingPrices book={book} />
            <Currencies book={book} />
          </div>
          <div class="results stack" aria-busy={!value && error === undefined}>
            {latest && risk && (
              <div class="with-aside portfolio">
                <Summary analysis={latest} risk={risk} />
                <Losses analysis={latest} risk={risk} model={modelLabel(published.name)} />
              </div>
            )}
            {latest && !risk && latest.rows.some(({ value }) => value !== undefined) && (
              <CashOnly analysis={latest} />
            )}
            {!latest && error === undefined && <div class="skeleton portfolio-waiting" />}
            <Holdings rows={latest?.rows ?? book.lines} analysis={latest} risk={risk} isCurrent={!!value} />
          </div>
        </>
      ) : (
        <Empty />
      )}
    </>
  );
}
