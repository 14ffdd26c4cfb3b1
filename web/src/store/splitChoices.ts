/** The user's own readings of jumps that cleaning could not tell from splits. They stay on this device. */
import { dayNumber } from "../prices/calendars";
import type { Prices, Repair } from "../prices/prices";
import { collection } from "./collection";
import { keyOf, type ListingId } from "./listing";

/** For each date, whether its jump is a split. */
type Choices = Record<string, boolean | undefined>;

const stored = collection<Choices>("jumps", (choices) => typeof choices === "object");

export const splitChoicesFor = (listing: ListingId): Choices | undefined =>
  stored.items.value?.get(keyOf(listing));

export const isJump = ({ kind }: Repair): boolean => kind === "split" || kind === "jump";

export const isSplit = ({ kind }: Repair): boolean => kind === "split";

export const setSplitChoice = (listing: ListingId, date: string, split: boolean): Promise<void> =>
  stored.change([[keyOf(listing), { ...splitChoicesFor(listing), [date]: split }]]);

function reversed(prices: Prices, repair: Repair): Prices {
  const { date, ratio = 1 } = repair;
  const [day, factor] = [dayNumber(date), isSplit(repair) ? ratio : 1 / ratio];
  const [kind, reading] = isSplit(repair)
    ? ["jump", "a real one, and kept"]
    : ["split", "a split, and undone"];
  const message = `As you chose, the move on ${date} is taken for ${reading}.`;
  return {
    ...prices,
    adjClose: prices.adjClose.map((close, row) => (prices.days[row] < day ? close * factor : close)),
    repairs: prices.repairs.map((other) => (other === repair ? { ...repair, kind, message } : other)),
  };
}

export function withSplitChoices(prices: Prices, choices: Choices = {}): Prices {
  return prices.repairs
    .filter((repair) => repair.doubtful && isJump(repair) && choices[repair.date] === !isSplit(repair))
    .reduce(reversed, prices);
}
