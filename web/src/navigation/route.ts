import { signal } from "@preact/signals";

/** The address holds the view and its settings, as `#/view?name=value`, so that links and Back work. */
export interface Route {
  view: string;
  params: Record<string, string | undefined>;
}

export type Params = Record<string, string | number | undefined>;

function current(): Route {
  const [path, query] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
  const params = Object.fromEntries(new URLSearchParams(query));
  const view = path || "forecast";
  // A link may ask the forecast about an option, which has a view of its own.
  const isOfOption = view === "forecast" && (params.ask ? params.ask === "option" : params.strike);
  return { view: isOfOption ? "options" : view, params };
}

export const route = signal(current());
addEventListener("hashchange", () => (route.value = current()));

export function href(view: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `#/${view}${given.length ? `?${query}` : ""}`;
}

export function navigate(view: string, params: Params = {}, { replace = false } = {}): void {
  const address = href(view, params);
  if (address === location.hash) return;
  history[replace ? "replaceState" : "pushState"](null, "", address);
  route.value = current();
}

/** Change some settings of this view. `replace` keeps a small change out of the history. */
export function setParams(changes: Params, options?: { replace?: boolean }): void {
  navigate(route.peek().view, { ...route.peek().params, ...changes }, options);
}
