/** A published symbol's range and chart alone, for another site's frame: `embed.html#symbol=AAPL&days=20`. */
import "../../ui/styles/theme.css";
import { render } from "preact";
import { dailyForecast } from "../../engine/dailyForecast";
import { startEngine } from "../../engine/scheduler";
import { chosenDay } from "../../navigation/chosenDay";
import { isStale } from "../../prices/calendars";
import { paramsOf } from "../../store/listing";
import { fetchCatalogue, fetchModel, fetchPrices, usableModels } from "../../store/published";
import { formatDay } from "../../ui/format";
import { showTheme } from "../../ui/theme";
import { useAsync } from "../../ui/useAsync";
import { FanChart } from "../../widgets/forecast/FanChart";
import { LikelyRange } from "../../widgets/forecast/LikelyRange";
import { money } from "../../widgets/forecast/phrases";
import "./embed.css";

type Settings = Record<string, string | undefined>;

/** With this query, `serve` leaves out the home folder, and the site's offline copy doesn't answer. */
const CATALOGUE = "catalogue.json?embed";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

async function load({ symbol, model: asked }: Settings) {
  const { title, opening, symbols, models } = await fetchCatalogue(CATALOGUE);
  const name = (symbol || opening || "").toUpperCase();
  const named = symbols.filter((each) => each.symbol.toUpperCase() === name);
  const listing = named.find(({ from }) => from === "site") ?? named[0];
  if (!listing?.file) throw new Error(`${title} has no published forecast for “${name}”.`);
  const usable = usableModels(models, listing.symbol);
  const [prices, model] = await Promise.all([
    fetchPrices(listing.file, listing.symbol),
    fetchModel(usable.find(({ name }) => name === asked) ?? usable[0]),
  ]);
  return { title, listing, forecast: await dailyForecast(model, prices) };
}

function Embed({ settings }: { settings: Settings }) {
  const { symbol, days, model, span, style } = settings;
  const { value, error } = useAsync(() => load(settings), [symbol, model]);
  if (!value) {
    return (
      <div class="empty">
        {error ? (
          <p role="alert">{(error as Error).message}</p>
        ) : (
          <p role="status">Working out the forecast…</p>
        )}
        <a href="./" target="_blank">
          Open the site
        </a>
      </div>
    );
  }
  const { title, listing, forecast } = value;
  const { prices, origin, close } = forecast;
  const { ahead } = chosenDay(forecast, { days });
  const view = Object.entries({ ...paramsOf(listing), days, model }).filter(([, given]) => given);
  const isSample = listing.from === "sample";
  return (
    <>
      <header>
        <h1>
          {prices.symbol} <span class="muted">{prices.security.name}</span>
        </h1>
        <a href={`./#/forecast?${new URLSearchParams(view as string[][])}`} target="_blank">
          Open in {title}
        </a>
        <p class={isSample || isStale(prices.days[origin]) ? "badge warn" : "muted"}>
          {isSample && "Old sample. "}Closed at {money(forecast, close)} on {formatDay(prices.days[origin])}
        </p>
      </header>
      {ahead.quantiles.length > 0 && <LikelyRange forecast={forecast} ahead={ahead} />}
      <FanChart {...{ forecast, ahead, span, style }} />
      <footer class="muted">
        Not investment advice. Chart by{" "}
        <a href="https://www.tradingview.com/" target="_blank">
          TradingView
        </a>
        .{prices.source && ` Prices\u00a0from ${prices.source}.`}
      </footer>
    </>
  );
}

function show(): void {
  const settings: Settings = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const isDark = settings.theme === "dark" || (settings.theme !== "light" && prefersDark.matches);
  showTheme(isDark ? "dark" : "light");
  render(<Embed settings={settings} />, document.querySelector("main") as HTMLElement);
}

startEngine();
show();
addEventListener("hashchange", show);
prefersDark.addEventListener("change", show);
// The wheel scrolls the page around the frame. The chart would take it for a zoom.
addEventListener("wheel", (event) => event.stopPropagation(), { capture: true, passive: true });
