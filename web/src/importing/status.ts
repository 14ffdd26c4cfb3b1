import { signal } from "@preact/signals";
import type { Chain } from "../prices/chain";
import type { Question, ReadOptions } from "../prices/options";
import type { Prices } from "../prices/prices";
import { isUndoing, lastChange, type WriteResult } from "../store/undo";
import type { Refusal } from "./reader.worker";

/** Something that the user may choose to do instead. */
export interface Offer {
  label: string;
  accept: () => unknown;
}

type Done = { stage: "done"; notes: string[]; offers?: Offer[] };

/** Where opening a file has got to. Unless it is `done`, whatever was on the page is not that file's. */
export type ImportState =
  | Done
  | { stage: "reading"; name: string }
  | { stage: "asking"; question: Question; answer: (options: ReadOptions) => void }
  | { stage: "choosing"; symbols: string[]; choose: (symbols: string[]) => void }
  | ({ stage: "failed"; tooFew?: Prices; offers?: Offer[]; edit?: () => void } & Refusal);

export const importState = signal<ImportState>({ stage: "done", notes: [] });

/** The option chains of the file that was last opened. */
export interface OpenChain {
  chains: Chain[];
  /** What the user says of contracts that have none. */
  expiry?: number;
  /** The security that it was found to belong to. */
  securityId?: string;
  /** The price now that it gave. */
  spot?: number;
}

export const openChain = signal<OpenChain | undefined>(undefined);

// What is said of a change stops being true once it is undone.
lastChange.subscribe((change) => {
  if (change && isUndoing(change.label) && importState.peek().stage === "done")
    importState.value = { stage: "done", notes: [] };
});

const NOTES_SHOWN = 3;

/** The first few of the notes on histories that were joined or kept apart, and a count of the rest. */
export const firstFew = (notes: string[]): string[] =>
  notes.length > NOTES_SHOWN
    ? [...notes.slice(0, NOTES_SHOWN), `Likewise for ${notes.length - NOTES_SHOWN} more.`]
    : notes;

/** The stage that tells of a change to the stored prices. */
export function doneWith(notes: string[], { isStored }: WriteResult): Done {
  const unstored = "This browser won't store these prices, so they will be gone when the page closes.";
  return { stage: "done", notes: isStored ? notes : [...notes, unstored] };
}
