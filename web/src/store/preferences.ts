/** Figures that the user types once and that no link may carry, such as the size of an account. */
import { collection } from "./collection";

const stored = collection<number>("preferences", Number.isFinite);

export const preference = (name: string): number | undefined => stored.items.value?.get(name);

export const setPreference = (name: string, value?: number): Promise<void> =>
  stored.change(value === undefined || Number.isNaN(value) ? [] : [[name, value]], [name]);
