/** What `onDemand.tsx` loads. */
export { FeedNote } from "./FeedNote";
export { GetPrices } from "./GetPrices";
export { StarredPrices } from "./StarredPrices";
