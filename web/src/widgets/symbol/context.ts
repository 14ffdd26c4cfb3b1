import type { Model } from "../../engine/engine";
import type { Prices } from "../../prices/prices";
import type { Listing } from "../../store/listing";

/** The open symbol, with its prices and the chosen model, as `SymbolPage` hands them to a view. */
export interface SymbolContext {
  listing: Listing;
  prices: Prices;
  model: Model;
}
