import { batch, signal } from "@preact/signals";
import { wrap } from "comlink";
import { saveImports } from "../../store/imported";
import type { Question, ReadOptions } from "../../prices/read";
import { select } from "../../ui/selection";
import { plural } from "../../ui/format";
import type { Reader, Refusal } from "./reader.worker";

/** Where opening a file has got to. Unless it is `done`, whatever was on the page is not that file's. */
export type Importing =
  | { stage: "done"; notes: string[] }
  | { stage: "reading"; name: string }
  | { stage: "asking"; question: Question; answer: (options: ReadOptions) => void }
  | { stage: "choosing"; symbols: string[]; choose: (symbols: string[]) => void }
  | ({ stage: "failed" } & Refusal);

export const importing = signal<Importing>({ stage: "done", notes: [] });

/** Each file gets a worker of its own, so that stopping it is instant and frees its memory. */
let current: Worker | undefined;

export function stopImporting(next: Importing = { stage: "done", notes: [] }): void {
  current?.terminate();
  current = undefined;
  importing.value = next;
}

addEventListener("hashchange", () => importing.peek().stage === "reading" || stopImporting());

/**
 * Read files on this device, ask what is unclear, keep their prices and show them. `sought` is the symbol
 * that the user went to get, which names a download such as HistoricalData_1709.csv.
 */
export async function importFiles(files: File[], options: ReadOptions = {}, sought = ""): Promise<void> {
  if (!files.length) return;
  const reading: Importing = {
    stage: "reading",
    name: files.length > 1 ? plural(files.length, "file") : files[0].name,
  };
  stopImporting(reading);
  const worker = (current = new Worker(new URL("./reader.worker.ts", import.meta.url), { type: "module" }));
  const reader = wrap<Reader>(worker);
  worker.onerror = () => refuse({ message: "The file reader didn't load. Reload the page and try again." });

  function refuse(refusal: Refusal) {
    const { question } = refusal;
    if (worker !== current) return;
    const answer = (more: ReadOptions) => void importFiles(files, { ...options, ...more }, sought);
    stopImporting(question ? { stage: "asking", question, answer } : { stage: "failed", ...refusal });
  }

  async function choose(symbols: string[]) {
    importing.value = reading;
    const { entries, refusals } = await reader.take(symbols);
    if (!entries.length) return refuse(refusals[0]);
    const notes = await saveImports(entries);
    if (worker !== current) return;
    if (sought && options.symbol)
      notes.push(`The file names no symbol, so it is kept as ${sought}. If it is another's, press Rename.`);
    if (entries.length > 1)
      notes.push(`Imported ${plural(entries.length, "symbol")}. The watchlist has them all.`);
    if (refusals.length) notes.push(`Left out ${plural(refusals.length, "symbol")}. ${refusals[0].message}`);
    batch(() => {
      select({ symbol: entries[0].symbol, from: "file" });
      stopImporting({ stage: "done", notes });
    });
  }

  const opened = await reader.open(files, options);
  if ("message" in opened) refuse(opened);
  else if (opened.symbols.length > 1)
    importing.value = { stage: "choosing", symbols: opened.symbols, choose };
  else if (opened.isNameless && sought && !options.symbol)
    await importFiles(files, { ...options, symbol: sought }, sought);
  else await choose(opened.symbols);
}
