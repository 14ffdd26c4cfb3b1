import type { ComponentChildren } from "preact";
import { findListing, paramsOf } from "../../store/catalogue";
import { href } from "../../navigation/route";

interface Props {
  symbol: string;
  /** Why there are no prices. Without one, there are some and newer ones are sought. */
  reason?: string;
  /** A way to have them fetched. */
  offer?: ComponentChildren;
}

/** How to get the history of a symbol that this site can't supply. */
export function MissingSymbol({ symbol, reason, offer }: Props) {
  const name = encodeURIComponent(symbol);
  const now = Math.floor(Date.now() / 86_400_000) * 86_400;
  const fiveYears = `period1=${now - 5 * 365 * 86_400}&period2=${now + 86_400}`;
  const others = [findListing(symbol, "file"), findListing(symbol, "sample")].filter((listing) => !!listing);
  const link = (address: string, text: string) => (
    <a href={address} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
  return (
    <section class="card stack missing">
      <h1>{reason ? `No prices for ${symbol} here` : `Current prices for ${symbol}`}</h1>
      {reason && <p role={offer ? undefined : "alert"}>{reason}</p>}
      {offer}
      <p>You can {offer && "also "}bring its history yourself, for free. It stays on this device.</p>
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
              Select the whole page and copy it. On a phone, hold a word, then choose Select all and Copy. On
              an iPhone, drag the selection over the table.
            </li>
            <li>Come back and press Paste.</li>
          </ol>
        </div>
        <div class="stack tight">
          <h2>Or download a file</h2>
          <ol>
            <li>
              Find it on{" "}
              {link(
                `https://www.nasdaq.com/market-activity/stocks/${name.toLowerCase()}/historical`,
                "Nasdaq",
              )}{" "}
              (US stocks), {link(`https://www.investing.com/search/?q=${name}`, "Investing.com")} or your
              broker's site.
            </li>
            <li>Download its daily history: four years or more is best.</li>
            <li>Come back, press Open, and look in Downloads.</li>
          </ol>
        </div>
      </div>
      {others.map((listing) => (
        <a key={listing.from} href={href("forecast", paramsOf(listing))}>
          Open {listing.from === "file" ? "your file" : "the old sample"} of {listing.symbol}
        </a>
      ))}
    </section>
  );
}
