import { signal } from "@preact/signals";
import type { Question } from "../../../prices/read";
import type { Read } from "../portfolio.worker";
import type { Answers, Found } from "../read";
import { changeHoldings, holdings } from "../store";
import { inBackground } from "../worker";
import { plural } from "../../../ui/format";

/** Where importing holdings has got to. What is held changes only at the end. */
export type Importing =
  | { stage: "done"; notes: string[]; warning?: string }
  | { stage: "asking"; question: Question; answer: (answers: Answers) => void }
  | { stage: "choosing"; found: Found }
  | { stage: "failed"; error: unknown };

export const importing = signal<Importing>({ stage: "done", notes: [] });

export const dismiss = (): void => void (importing.value = { stage: "done", notes: [] });

export function take(found: Found, { replace }: { replace: boolean }): void {
  try {
    changeHoldings(found.holdings, replace ? holdings.peek() : []);
    const notes = [`Imported ${plural(found.holdings.length, "holding")}.`, ...found.notes];
    importing.value = { stage: "done", notes, warning: found.warning };
  } catch (error) {
    importing.value = { stage: "failed", error };
  }
}

export async function importHoldings(files: File[], answers: Answers = {}): Promise<void> {
  dismiss();
  try {
    if (files.length > 1) throw new Error("Import one file of holdings at a time.");
    const read = await inBackground<Read>((worker) => worker.read(files[0], answers));
    if ("holdings" in read) {
      if (!holdings.peek()?.length) return take(read, { replace: false });
      importing.value = { stage: "choosing", found: read };
    } else if (read.question) {
      const answer = (more: Answers) => void importHoldings(files, { ...answers, ...more });
      importing.value = { stage: "asking", question: read.question, answer };
    } else throw new Error(read.message);
  } catch (error) {
    importing.value = { stage: "failed", error };
  }
}
