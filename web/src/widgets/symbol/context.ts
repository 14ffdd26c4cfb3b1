import type { Model } from "../../engine/engine";
import type { Prices } from "../../prices/prices";
import type { Listing } from "../../store/listing";

/** What a view about one symbol is showing. */
export interface SymbolContext {
  listing: Listing;
  prices: Prices;
  model: Model;
}
