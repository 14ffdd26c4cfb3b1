import { computed, effect, signal, untracked } from "@preact/signals";
import {
  catalogue,
  findListing,
  type Listing,
  listings,
  listingWithId,
  paramsOf,
  starred,
} from "../store/catalogue";
import { isStarred, setStar } from "../store/stars";
import { href, navigate, type Params, type Route, route, setParams } from "./route";

/** The views that are about one symbol. The links between them carry it along. */
export const SYMBOL_VIEWS = ["forecast", "options", "record", "lab"];

const lastSeen = signal<Listing | undefined>(undefined);
const isSymbolView = computed(() => SYMBOL_VIEWS.includes(route.value.view));

/** The symbol that the site shows a new visitor. */
export const opening = computed((): Listing | undefined => {
  const symbol = catalogue.value.opening ?? "";
  return findListing(symbol) ?? listingWithId(findListing(symbol, "sample")?.id) ?? listings.value[0];
});

/** The symbol in the address, or else the user's latest star or the site's opening one. In other views, the last one looked at. */
export const selected = computed((): Listing | undefined => {
  const { symbol, from } = route.value.params;
  if (symbol) return findListing(symbol, from);
  // Stars are not followed, or a look at another one in another tab would change this tab's symbol.
  const last = (isSymbolView.value ? undefined : lastSeen.value) ?? starred.peek()[0];
  return listingWithId(last?.id) ?? opening.value;
});

/** The views that start from the price now. */
export const SPOT_VIEWS = ["forecast", "options"];

/** Their settings when each was last shown, so that a visit to another view loses no typed price or leg. */
const lastForecastRoute = new Map<string, { listing: Listing; params: Route["params"] }>();

effect(() => {
  const listing = selected.value;
  if (!isSymbolView.value || !listing) return;
  const { view, params } = route.value;
  if (SPOT_VIEWS.includes(view)) lastForecastRoute.set(view, { listing, params });
  if (lastSeen.peek() === listing) return;
  lastSeen.value = listing;
  if (untracked(() => isStarred(listing))) void setStar(listing, true);
});

// The address follows a security to its new name, after an undo or a change in another tab too.
effect(() => {
  const [{ symbol }, last] = [route.value.params, lastSeen.peek()];
  const renamed = !selected.value && symbol === last?.symbol && listingWithId(last?.id);
  if (renamed && renamed.symbol !== symbol) setParams(paramsOf(renamed), { replace: true });
});

/** A view's address. The views about one symbol share it, with the model and the horizon. */
export function hrefOfView(view: string): string {
  if (!SYMBOL_VIEWS.includes(view) || !selected.value) return href(view);
  const [last, now] = [lastForecastRoute.get(view), route.value];
  const earlier = last?.listing === selected.value ? last.params : {};
  // Legs keep their own expiry and price now, which their premiums are for.
  if (earlier.legs) return href(view, { ...earlier, ...paramsOf(selected.value) });
  const { model, days, until } = isSymbolView.value ? now.params : earlier;
  const { spot, after } = view === "options" && now.view === "forecast" ? now.params : earlier;
  return href(view, { ...earlier, ...paramsOf(selected.value), model, days, until, spot, after });
}

/** Open a symbol. A view about one symbol stays, with the settings that suit any symbol. */
export function select(listing: Pick<Listing, "symbol" | "from">): void {
  const { view, params } = route.peek();
  if (!SYMBOL_VIEWS.includes(view)) return navigate("forecast", paramsOf(listing));
  const open = selected.peek();
  if (open && open === findListing(listing.symbol, listing.from))
    return setSymbolParams({ ...paramsOf(listing), asof: undefined });
  const { days, until, ask, model, compare } = params;
  navigate(view, { ...paramsOf(listing), days, until, ask, model, compare });
}

/** Change this view's settings, with its symbol written into the address so that a link to it is whole. */
export function setSymbolParams(changes: Params, options?: { replace?: boolean }): void {
  setParams({ ...(selected.value && paramsOf(selected.value)), ...changes }, options);
}
