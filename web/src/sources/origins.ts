/** The only other origins that a page may ask. The build writes them into its content security policy. */

/** Each service's address. A host may give another for the stock data set, as the catalogue's `stockData`. */
export const ADDRESSES = {
  Binance: "https://data-api.binance.vision",
  Frankfurter: "https://api.frankfurter.dev",
  "Twelve Data": "https://api.twelvedata.com",
  "Defeat Beta": "https://huggingface.co/datasets/defeatbeta/yahoo-finance-data/resolve/main/data/US/",
};

export type ServiceName = keyof typeof ADDRESSES;

/** Hugging Face redirects a request for a file to one of these hosts. */
const FILE_HOSTS = "https://*.hf.co";

/** A service's address on a site with this setting. It has none if the host has turned it off. */
export function addressOf(service: ServiceName, stockData?: string): string | undefined {
  if (service !== "Defeat Beta" || !stockData) return ADDRESSES[service];
  return stockData === "off" ? undefined : stockData.replace(/\/?$/, "/");
}

/** `publish --stock-data` finds the data set's two at the end. */
export function originsFor(stockData?: string): string[] {
  const others = Object.values(ADDRESSES).filter((address) => address !== ADDRESSES["Defeat Beta"]);
  const dataSet = addressOf("Defeat Beta", stockData);
  return [...others, ...(dataSet ? [FILE_HOSTS, new URL(dataSet).origin] : [])];
}
