/** The unit and the lot that the user set for a security. They overrule those that came with its prices. */
import type { Prices } from "../prices/prices";
import { type Security, securityFrom } from "../prices/security";
import { collection } from "./collection";
import { keyOf, type ListingId } from "./listing";

export type TypedUnits = Partial<Pick<Security, "currency" | "lot">>;

const stored = collection<TypedUnits>(
  "units",
  ({ currency = "", lot }) => typeof currency === "string" && (!lot || (Number.isInteger(lot) && lot > 0)),
);

export const typedUnits = (listing: ListingId): TypedUnits | undefined =>
  stored.items.value?.get(keyOf(listing));

/** Set the unit or the lot. An empty one gives way to what came with the prices. */
export function changeUnits(listing: ListingId, change: TypedUnits): Promise<void> {
  const units = { ...typedUnits(listing), ...change };
  return stored.change(units.currency || units.lot ? [[keyOf(listing), units]] : [], [keyOf(listing)]);
}

export const withUnits = (prices: Prices, typed?: TypedUnits): Prices =>
  typed ? { ...prices, security: securityFrom(typed, prices.security) } : prices;
