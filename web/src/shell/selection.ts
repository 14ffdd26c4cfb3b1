import { computed, effect, signal } from "@preact/signals";
import { catalogue, findListing, type Listing, listings, paramsOf } from "../data/catalogue";
import { navigate, route } from "./route";

/** The views that are about one symbol, which their address names. */
export const SYMBOL_VIEWS = ["forecast", "record"];

const named = computed(() => {
  const { view, params } = route.value;
  return SYMBOL_VIEWS.includes(view) ? params : {};
});
const lastSeen = signal<Listing | undefined>(undefined);

/** The symbol in the address, or else the last one looked at, or else the site's opening one. */
export const selected = computed((): Listing | undefined => {
  const { symbol, from } = named.value;
  if (symbol) return findListing(symbol, from);
  const last = lastSeen.value;
  const opening = catalogue.value.opening ?? "";
  return (
    (last && findListing(last.symbol, last.from)) ??
    findListing(opening) ??
    findListing(opening, "sample") ??
    listings.value[0]
  );
});

effect(() => {
  const { symbol, from } = named.value;
  const listing = symbol && findListing(symbol, from);
  if (listing) lastSeen.value = listing;
});

/** Open a symbol. A view about one symbol stays, with the settings that suit any symbol. */
export function select(listing: Pick<Listing, "symbol" | "from">): void {
  const { view, params } = route.peek();
  if (!SYMBOL_VIEWS.includes(view)) return navigate("forecast", paramsOf(listing));
  navigate(view, { ...paramsOf(listing), days: params.days, model: params.model, compare: params.compare });
}
