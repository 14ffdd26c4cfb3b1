import { computed, effect, signal } from "@preact/signals";
import { catalogue, findListing, type Listing, listings, paramsOf, starred } from "../store/catalogue";
import { href, navigate, type Route, route } from "./route";

/** The views that are about one symbol, which their address names. */
export const SYMBOL_VIEWS = ["forecast", "record", "lab"];

const lastSeen = signal<Listing | undefined>(undefined);
const isSymbolView = computed(() => SYMBOL_VIEWS.includes(route.value.view));

/** The symbol in the address, or else the user's latest star or the site's opening one. In other views, the last one looked at. */
export const selected = computed((): Listing | undefined => {
  const { symbol, from } = route.value.params;
  if (isSymbolView.value && symbol) return findListing(symbol, from);
  const last = isSymbolView.value ? undefined : lastSeen.value;
  const opening = catalogue.value.opening ?? "";
  return (
    (last && findListing(last.symbol, last.from)) ??
    starred.value[0] ??
    findListing(opening) ??
    findListing(opening, "sample") ??
    listings.value[0]
  );
});

effect(() => {
  if (isSymbolView.value && selected.value) lastSeen.value = selected.value;
});

/** A view's address. The views about one symbol share it, with the model and the horizon. */
export function hrefOfView(view: string): string {
  if (!SYMBOL_VIEWS.includes(view) || !selected.value) return href(view);
  const { model, days } = isSymbolView.value ? route.value.params : ({} as Route["params"]);
  return href(view, { ...paramsOf(selected.value), model, days });
}

/** Open a symbol. A view about one symbol stays, with the settings that suit any symbol. */
export function select(listing: Pick<Listing, "symbol" | "from">): void {
  const { view, params } = route.peek();
  if (!SYMBOL_VIEWS.includes(view)) return navigate("forecast", paramsOf(listing));
  navigate(view, { ...paramsOf(listing), days: params.days, model: params.model, compare: params.compare });
}
