import type { ComponentChildren } from "preact";
import type { Prices } from "../../prices/prices";
import { catalogue, fetchLive, type Listing, loadPrices, type ModelListing } from "../../store/catalogue";
import { typedEarnings } from "../../store/earnings";
import { splitChoicesFor } from "../../store/splitChoices";
import { typedUnits } from "../../store/units";
import { modelLabel, modelsFor, openModel } from "../../store/models";
import { importState } from "../../importing/status";
import { ImportStatus } from "../importing/ImportStatus";
import { OpenFile } from "../importing/OpenFile";
import { FeedNote, GetPrices } from "../services/onDemand";
import { href, route } from "../../navigation/route";
import { setSymbolParams, selected } from "../../navigation/selection";
import { Problem } from "../../ui/Problem";
import { useAsync } from "../../ui/useAsync";
import { DataWarnings } from "./DataWarnings";
import { Heading } from "./Heading";
import { MissingSymbol } from "./MissingSymbol";
import { Search } from "./Search";
import type { SymbolContext } from "./context";
import { Select } from "../../ui/Select";
import "./symbol.css";

function chosenModel(symbol: string): ModelListing {
  const usable = modelsFor(symbol);
  return usable.find(({ name }) => name === route.value.params.model) ?? usable[0];
}

/** What a listing's prices depend on. Each is a new object whenever it changes. */
const sourcesOf = (listing?: Listing) => [
  listing,
  listing && splitChoicesFor(listing),
  listing && typedEarnings(listing),
  listing && typedUnits(listing),
];

let lastLoaded: { sources: unknown[]; prices: Prices } | undefined;

/** The same object from view to view, so that the track record that is kept with it is worked out once. */
async function pricesOf(listing: Listing): Promise<Prices> {
  const sources = sourcesOf(listing);
  if (!lastLoaded?.sources.every((source, i) => source === sources[i]))
    lastLoaded = { sources, prices: await loadPrices(listing) };
  return lastLoaded.prices;
}

export function ModelPicker({ symbol }: { symbol: string }) {
  const options = modelsFor(symbol).map(({ name }) => [name, modelLabel(name)] as const);
  return (
    <Select
      label="Model"
      options={options}
      value={chosenModel(symbol).name}
      onChange={(model) => setSymbolParams({ model })}
    />
  );
}

interface Props<T> {
  /** What to work out before the view is shown, and the settings that it depends on. */
  work: (context: SymbolContext, signal: AbortSignal) => Promise<T>;
  settings?: unknown[];
  /** Shown above the search box. */
  welcome?: ComponentChildren;
  /** Shown above the symbol's heading. */
  banner?: ComponentChildren;
  /** The last result stays on screen while the next is made: until then, `isCurrent` is false. */
  children: (context: SymbolContext, result: T, isCurrent: boolean) => ComponentChildren;
}

/** The frame of a view about one symbol: the ways to choose it, its heading, and whatever goes wrong. */
export function SymbolPage<T>({ work, settings = [], welcome, banner, children }: Props<T>) {
  const listing = selected.value;
  const { symbol = listing?.symbol ?? "", from = listing?.from ?? "site" } = route.value.params;
  const sought = listing ? undefined : symbol;
  const canFetch = Boolean(catalogue.value.live && symbol && from === "site");
  const fetched = useAsync(() => (canFetch ? fetchLive(symbol) : undefined), [canFetch, symbol]);
  const published = listing && chosenModel(listing.symbol);
  const { value, latest, error } = useAsync(
    async (signal) => {
      if (!listing || !published) return undefined;
      const [prices, model] = await Promise.all([pricesOf(listing), openModel(published)]);
      const context = { listing, prices, model };
      return { context, result: await work(context, signal) };
    },
    [...sourcesOf(listing), published, ...settings],
  );

  function body() {
    if (importState.value.stage !== "done") return null;
    if (!listing) {
      if (canFetch && !fetched.error) return <Waiting text={`Getting the prices of ${symbol}…`} />;
      const lack =
        from === "file" ? "Those prices are not on this device." : "This site doesn't carry that symbol.";
      const reason = from === "current" ? undefined : ((fetched.error as Error | undefined)?.message ?? lack);
      return (
        <GetPrices symbol={symbol} from={from}>
          {(offer) => <MissingSymbol symbol={symbol} reason={reason} offer={offer} />}
        </GetPrices>
      );
    }
    if (error) {
      return (
        <section class="card stack">
          <h1>{listing.symbol}</h1>
          <Problem error={error} />
          <div class="row">
            <ModelPicker symbol={listing.symbol} />
          </div>
        </section>
      );
    }
    // A file's forecast never waits behind another symbol's, not even for a moment.
    if (!latest || (listing.from === "file" && latest.context.listing.symbol !== listing.symbol)) {
      return <Waiting text="Working it out on this device…" />;
    }
    return (
      <div class="stack results" aria-busy={!value}>
        <Heading {...latest.context} />
        <FeedNote listing={latest.context.listing} />
        <DataWarnings {...latest.context} />
        {published && <OtherModel used={published} />}
        {children(latest.context, latest.result, Boolean(value))}
      </div>
    );
  }

  return (
    <>
      {welcome}
      <div class="toolbar">
        <Search />
        <OpenFile sought={sought} />
      </div>
      <ImportStatus sought={sought} />
      {importState.value.stage === "done" && banner}
      {body()}
    </>
  );
}

/** Says so when the address asks for a model that isn't the one at work. */
function OtherModel({ used }: { used: ModelListing }) {
  const { model: asked = used.name } = route.value.params;
  return asked === used.name ? null : (
    <p class="notice warn" role="status">
      This forecast is by “{modelLabel(used.name)}”, since “{modelLabel(asked)}” isn't here for this symbol. A
      model from disk has to be <a href={href("models")}>opened again</a> after a reload.
    </p>
  );
}

function Waiting({ text }: { text: string }) {
  return (
    <p class="skeleton waiting" role="status">
      {text}
    </p>
  );
}
