import { signal } from "@preact/signals";
import type { Question } from "../../../prices/read";
import { withEarlierChoices } from "../../../risk/holdings";
import type { Read } from "../portfolio.worker";
import type { Answers, Found } from "../read";
import { holdings, lastReplacement, replaceHoldings } from "../../../store/holdings";
import { inBackground } from "../worker";
import { plural } from "../../../ui/format";

/** Where importing holdings has got to. What is held changes only at the end. */
export type Importing =
  | { stage: "done"; notes: string[]; leftOut?: string[] }
  | { stage: "asking"; question: Question; answer: (answers: Answers) => void }
  | { stage: "choosing"; found: Found }
  | { stage: "failed"; error: unknown };

export const importing = signal<Importing>({ stage: "done", notes: [] });

export const dismiss = (): void => void (importing.value = { stage: "done", notes: [] });

export function forgetNotices(): void {
  dismiss();
  lastReplacement.value = undefined;
}

export async function take(found: Found, { replace }: { replace: boolean }): Promise<void> {
  const held = holdings.peek() ?? [];
  const label = `${replace ? "Replaced" : "Added to"} your ${plural(held.length, "earlier holding")}`;
  const notes = [`Imported ${plural(found.holdings.length, "holding")}.`, ...found.notes];
  dismiss();
  try {
    await replaceHoldings(label, found.holdings, replace ? held : []);
    importing.value = { stage: "done", notes, leftOut: found.leftOut };
  } catch (error) {
    importing.value = { stage: "failed", error };
  }
}

export async function importHoldings(files: File[], answers: Answers = {}): Promise<void> {
  forgetNotices();
  try {
    if (files.length > 1) throw new Error("Import one file of holdings at a time.");
    const read = await inBackground<Read>((worker) => worker.read(files[0], answers));
    if ("holdings" in read) {
      const held = holdings.peek() ?? [];
      if (!held.length) return take(read, { replace: false });
      const found = { ...read, holdings: withEarlierChoices(read.holdings, held) };
      importing.value = { stage: "choosing", found };
    } else if (read.question) {
      const answer = (more: Answers) => void importHoldings(files, { ...answers, ...more });
      importing.value = { stage: "asking", question: read.question, answer };
    } else throw new Error(read.message);
  } catch (error) {
    importing.value = { stage: "failed", error };
  }
}
