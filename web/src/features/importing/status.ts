import { signal } from "@preact/signals";
import type { Question, ReadOptions } from "../../prices/options";
import type { Prices } from "../../prices/prices";
import { undo, type Written } from "../../store/undo";
import type { Refusal } from "./reader.worker";

/** Something that the user may choose to do instead. */
export interface Offer {
  label: string;
  accept: () => unknown;
}

type Done = { stage: "done"; notes: string[]; offers?: Offer[]; undo?: () => Promise<void> };

/** Where opening a file has got to. Unless it is `done`, whatever was on the page is not that file's. */
export type Importing =
  | Done
  | { stage: "reading"; name: string }
  | { stage: "asking"; question: Question; answer: (options: ReadOptions) => void }
  | { stage: "choosing"; symbols: string[]; choose: (symbols: string[]) => void }
  | ({ stage: "failed"; tooFew?: Prices; offers?: Offer[]; edit?: () => void } & Refusal);

export const importing = signal<Importing>({ stage: "done", notes: [] });

/** The stage that tells of a change to the stored prices, and offers to undo it if it replaced any. */
export function doneWith(notes: string[], { isStored, undoKey }: Written, onUndone?: () => void): Done {
  const unstored = "This browser won't store these prices, so they will be gone when the page closes.";
  async function takeBack(key: string) {
    await undo(key);
    onUndone?.();
    importing.value = { stage: "done", notes: ["Undone."] };
  }
  return {
    stage: "done",
    notes: isStored ? notes : [...notes, unstored],
    undo: undoKey ? () => takeBack(undoKey) : undefined,
  };
}
