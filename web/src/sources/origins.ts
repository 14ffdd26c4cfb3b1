/** The only other origins that a page may ask. The build writes them into its content security policy. */
export const ORIGINS = {
  Binance: "https://data-api.binance.vision",
  Frankfurter: "https://api.frankfurter.dev",
  "Twelve Data": "https://api.twelvedata.com",
};

export type ServiceName = keyof typeof ORIGINS;
