/** Figures that the user types once and that no link may carry, such as the size of an account. */
import { collection } from "./collection";
import { writeUndoably, type WriteResult } from "./undo";

const stored = collection<number>("preferences", Number.isFinite);

export const preferences = stored.items;

export const preference = (name: string): number | undefined => stored.items.value?.get(name);

export const setPreference = (name: string, value?: number): Promise<void> =>
  stored.change(value === undefined || Number.isNaN(value) ? [] : [[name, value]], [name]);

export const deletePreference = (name: string): Promise<WriteResult> =>
  writeUndoably(`Deleted your ${name.trim()}`, [{ table: stored.table, key: name }]);
