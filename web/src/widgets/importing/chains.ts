/** Opening an option chain. Its quotes are soon out of date, so it is kept only for as long as the tab. */
import { batch } from "@preact/signals";
import { parse, stringify } from "devalue";
import { navigate, route } from "../../navigation/route";
import { selected } from "../../navigation/selection";
import type { Chain } from "../../prices/chain";
import { listings, paramsOf } from "../../store/catalogue";
import { type OpenChain, openChain } from "../../importing/status";

const KEY = `tickercast.chain:${location.pathname}`;

/** Open a chain, or with none close it. */
export function setChain(chain?: OpenChain): void {
  openChain.value = chain;
  // Later, so that it doesn't hold up the chart.
  setTimeout(() => {
    try {
      sessionStorage.removeItem(KEY);
      if (openChain.peek()) sessionStorage.setItem(KEY, stringify(openChain.peek()));
    } catch {
      // Where storage is full or forbidden, the chain lasts until a reload.
    }
  }, 300);
}

/** Bring back the chain that this tab had before a reload. */
export function restoreChain(): void {
  try {
    const kept = sessionStorage.getItem(KEY);
    if (kept) openChain.value ??= parse(kept) as OpenChain;
  } catch {
    // There is none to bring back.
  }
}

/** Show a file's chains on the options screen: for the symbol that they name, or else for the open one. */
export function showChains(chains: Chain[]): void {
  const [open, { view, params }] = [selected.peek(), route.peek()];
  const named = new Set(chains.map(({ symbol }) => symbol));
  const listing =
    [open, ...listings.peek()].find((one) => one && named.has(one.symbol.toUpperCase())) ?? open;
  // The price now is left behind, since the chain brings its own.
  const kept = view === "options" && listing === open ? params : {};
  batch(() => {
    setChain({ chains });
    navigate("options", { ...kept, ...(listing && paramsOf(listing)), spot: undefined, asof: undefined });
  });
}
