/** Opening an option chain. Its quotes are soon out of date, so it is kept only for as long as the tab. */
import { batch } from "@preact/signals";
import { parse, stringify } from "devalue";
import { navigate, route } from "../../navigation/route";
import { selected } from "../../navigation/selection";
import type { Chain } from "../../prices/chain";
import { listings, paramsOf } from "../../store/catalogue";
import { type OpenChain, openChain } from "../../importing/status";

const KEY = `tickercast.chain:${location.pathname}`;

/** Keep the open chain for a reload. Where storage is full or forbidden, it lasts only until then. */
function keep(): void {
  try {
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, stringify(openChain.peek() ?? null));
  } catch {
    return;
  }
}

/** It is null for a tab whose chain was closed, and undefined for a new tab. */
function kept(): OpenChain | null | undefined {
  try {
    const text = sessionStorage.getItem(KEY);
    return text ? (parse(text) as OpenChain | null) : undefined;
  } catch {
    return undefined;
  }
}

// A new tab asks the others for their chain, so that one address gives the same figures in each.
const [tabs, earlier] = [new BroadcastChannel(KEY), kept()];
let isAsking = earlier === undefined;
tabs.onmessage = ({ data }: MessageEvent<OpenChain | "ask">) => {
  if (data === "ask") {
    if (openChain.peek()?.securityId) tabs.postMessage(openChain.peek());
  } else if (isAsking) {
    isAsking = false;
    openChain.value ??= data;
  }
};
if (isAsking) tabs.postMessage("ask");
openChain.value ??= earlier ?? undefined;
// A phone may end a hidden tab without a `pagehide`.
addEventListener("pagehide", keep);
document.addEventListener("visibilitychange", () => document.hidden && keep());

/** Open a chain, or with none close it. */
export const setChain = (chain?: OpenChain): void => void (openChain.value = chain);

/** Show a file's chains on the options screen: for the symbol that they name, or else for the open one. */
export function showChains(chains: Chain[]): void {
  const [open, { view, params }] = [selected.peek(), route.peek()];
  const named = new Set(chains.map(({ symbol }) => symbol));
  const listing =
    [open, ...listings.peek()].find((one) => one && named.has(one.symbol.toUpperCase())) ?? open;
  // The price now is left behind, since the chain brings its own.
  const settings = view === "options" && listing === open ? params : {};
  batch(() => {
    setChain({ chains });
    navigate("options", { ...settings, ...(listing && paramsOf(listing)), spot: undefined, asof: undefined });
  });
}
