/** The user's own readings of jumps that cleaning could not tell from splits. They stay on this device. */
import { signal } from "@preact/signals";
import { dayNumber } from "../prices/calendars";
import type { Listing } from "./catalogue";
import type { Prices, Repair } from "../prices/prices";
import { shelf } from "./storage";

type Owner = Pick<Listing, "symbol" | "from">;
/** For each date, whether its jump is a split. */
type Choices = Record<string, boolean | undefined>;

const stored = shelf<Choices>("jumps");
const all = signal(new Map<string, Choices>());
const keyOf = ({ symbol, from }: Owner) => `${from} ${symbol}`;

export async function loadChoices(): Promise<void> {
  all.value = new Map(await stored.entries().catch(() => []));
}

export const choicesFor = (owner: Owner): Choices | undefined => all.value.get(keyOf(owner));

export const isJump = ({ kind }: Repair): boolean => kind === "split" || kind === "jump";

export const isSplit = ({ kind }: Repair): boolean => kind === "split";

/** Where the browser stores nothing, a choice lasts until the page closes. */
export function choose(owner: Owner, date: string, split: boolean): Promise<void> {
  const choices = { ...choicesFor(owner), [date]: split };
  all.value = new Map(all.value).set(keyOf(owner), choices);
  return stored.set(keyOf(owner), choices).catch(() => undefined);
}

export async function forgetChoices(owner: Owner): Promise<void> {
  if (!choicesFor(owner)) return;
  all.value = new Map([...all.value].filter(([key]) => key !== keyOf(owner)));
  await stored.delete(keyOf(owner)).catch(() => undefined);
}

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

export function withChoices(prices: Prices, choices: Choices = {}): Prices {
  return prices.repairs
    .filter((repair) => repair.doubtful && isJump(repair) && choices[repair.date] === !isSplit(repair))
    .reduce(reversed, prices);
}
