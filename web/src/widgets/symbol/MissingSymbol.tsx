import { findListing, paramsOf } from "../../store/catalogue";
import { lookUp } from "../../store/directory";
import { href } from "../../navigation/route";
import { useAsync } from "../../ui/useAsync";
import type { Offer } from "../services/GetPrices";

interface Props {
  symbol: string;
  /** Why there are no prices. Without one, there are some and newer ones are sought. */
  reason?: string;
  /** A way to have them fetched. */
  offer?: Offer;
}

function Steps({ symbol }: { symbol: string }) {
  const name = encodeURIComponent(symbol);
  const now = Math.floor(Date.now() / 86_400_000) * 86_400;
  const fiveYears = `period1=${now - 5 * 365 * 86_400}&period2=${now + 86_400}`;
  const link = (address: string, text: string) => (
    <a href={address} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
  return (
    <div class="grid">
      <div class="stack tight">
        <h2>Copy a table</h2>
        <ol>
          <li>
            Open its{" "}
            {link(
              `https://finance.yahoo.com/quote/${name}/history/?${fiveYears}`,
              "history on Yahoo Finance",
            )}
            .
          </li>
          <li>
            Select the whole page and copy it. On a phone, hold a word, then choose Select all and Copy. On an
            iPhone, drag the selection over the table.
          </li>
          <li>Come back and press Paste.</li>
        </ol>
      </div>
      <div class="stack tight">
        <h2>Or download a file</h2>
        <ol>
          <li>
            Find it on{" "}
            {link(`https://www.nasdaq.com/market-activity/stocks/${name.toLowerCase()}/historical`, "Nasdaq")}{" "}
            (US stocks), {link(`https://www.investing.com/search/?q=${name}`, "Investing.com")} or your
            broker's site.
          </li>
          <li>Download its daily history: four years or more is best.</li>
          <li>Come back, press Open, and look in Downloads.</li>
        </ol>
      </div>
    </div>
  );
}

/** How to get the history of a symbol that this site lacks, the likeliest way first. */
export function MissingSymbol({ symbol, reason, offer }: Props) {
  const ticker = offer?.symbol ?? symbol;
  const { value: known } = useAsync(() => lookUp(ticker), [ticker]);
  const others = [findListing(symbol, "file"), findListing(symbol, "sample")].filter((listing) => !!listing);
  const steps = <Steps symbol={symbol.replace(/\.US$/i, "")} />;
  const title = known ? `${known.name} (${ticker})` : ticker;
  return (
    <section class="card stack missing">
      <h1>{reason && !offer ? `No prices for ${title} here` : `Current prices for ${title}`}</h1>
      {reason && !offer && <p role="alert">{reason}</p>}
      {offer?.odds === "unlikely" ? (
        <>
          <p>
            The free services have few shares from outside the US, but you can bring these prices yourself.
            They stay on this device.
          </p>
          {steps}
          <details>
            <summary>Or use a paid key</summary>
            {offer.form}
          </details>
        </>
      ) : (
        <>
          {offer?.form}
          <details open={offer?.odds !== "likely"}>
            <summary>{offer ? "Or bring" : "Bring"} its history yourself, for free</summary>
            {steps}
          </details>
        </>
      )}
      {others.map((listing) => (
        <a key={listing.from} href={href("forecast", paramsOf(listing))}>
          Open {listing.from === "file" ? "your file" : "the old sample"} of {listing.symbol}
        </a>
      ))}
    </section>
  );
}
