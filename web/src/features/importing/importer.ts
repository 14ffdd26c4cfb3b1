import { batch } from "@preact/signals";
import { wrap } from "comlink";
import type { ReadOptions } from "../../prices/options";
import { saveImports } from "../../store/imported";
import { plural } from "../../ui/format";
import { select } from "../../ui/selection";
import { place } from "./placing";
import type { Reader, Refusal } from "./reader.worker";
import { doneWith, type Importing, importing } from "./status";

/** Of many symbols that were joined or set apart, this many are told of. */
const NOTES_SHOWN = 3;

/** How the files came. */
export interface Circumstances {
  /** The symbol that the user went to get, which names a download such as HistoricalData_1709.csv. */
  sought?: string;
  /** Reopens the text that was pasted, if it is refused. */
  edit?: () => void;
}

/** Each file gets a worker of its own, so that stopping it is instant and frees its memory. */
let current: Worker | undefined;

export function stopImporting(next: Importing = { stage: "done", notes: [] }): void {
  current?.terminate();
  current = undefined;
  importing.value = next;
}

addEventListener("hashchange", () => importing.peek().stage === "reading" || stopImporting());

/** A backup opens with this key, whatever the file is called. */
const isBackup = async (file: File) => /^\s*\{\s*"tickercastBackup"/.test(await file.slice(0, 100).text());

async function restore(file: File): Promise<Importing> {
  const { restoreBackup } = await import("../../store/backup");
  const written = await restoreBackup(file);
  const overlap = written.replaced
    ? " Where this browser had the same thing, the backup's took its place."
    : "";
  return doneWith([`Restored ${file.name}.${overlap}`], written);
}

/** Read files on this device, ask what is unclear, store their prices and show them. A backup is restored. */
export async function importFiles(files: File[], how: Circumstances = {}, options: ReadOptions = {}) {
  if (!files.length) return;
  const { sought, edit } = how;
  const name = files.length > 1 ? plural(files.length, "file") : files[0].name;
  stopImporting({ stage: "reading", name });
  const worker = (current = new Worker(new URL("./reader.worker.ts", import.meta.url), { type: "module" }));
  const reader = wrap<Reader>(worker);
  worker.onerror = () => refuse({ message: "The file reader didn't load. Reload the page and try again." });

  function refuse({ message, question, tooFew }: Refusal) {
    if (worker !== current) return;
    const answer = (more: ReadOptions) => void importFiles(files, how, { ...options, ...more });
    stopImporting(
      question ? { stage: "asking", question, answer } : { stage: "failed", message, tooFew, edit },
    );
  }

  async function choose(symbols: string[]) {
    importing.value = { stage: "reading", name };
    const { entries, refusals } = await reader.take(symbols);
    if (!entries.length) return refuse(refusals[0]);
    const placed = await Promise.all(entries.map(place));
    if (worker !== current) return;
    const all = placed.map(({ prices }) => prices);
    const label = `Updated ${all.length > 1 ? plural(all.length, "symbol") : all[0].symbol} from ${name}`;
    const written = await saveImports(all, label);
    const told = placed.flatMap(({ note }) => note ?? []);
    const notes = told.slice(0, NOTES_SHOWN);
    if (told.length > NOTES_SHOWN)
      notes.push(`${plural(told.length - NOTES_SHOWN, "more symbol")} met earlier prices too.`);
    if (sought && options.symbol)
      notes.push(`The file names no symbol, so it is kept as ${sought}. If it is another's, press Rename.`);
    if (all.length > 1) notes.push(`Imported ${plural(all.length, "symbol")}. The watchlist has them all.`);
    if (refusals.length) notes.push(`Left out ${plural(refusals.length, "symbol")}. ${refusals[0].message}`);
    if (worker !== current) return;
    batch(() => {
      select({ symbol: all[0].symbol, from: "file" });
      stopImporting(doneWith(notes, written));
    });
  }

  try {
    if (files.length === 1 && (await isBackup(files[0]))) return stopImporting(await restore(files[0]));
    const opened = await reader.open(files, options);
    if ("message" in opened) refuse(opened);
    else if (opened.symbols.length > 1)
      importing.value = {
        stage: "choosing",
        symbols: opened.symbols,
        choose: (some) => void choose(some).catch(refuse),
      };
    else if (opened.isNameless && sought && !options.symbol)
      await importFiles(files, how, { ...options, symbol: sought });
    else await choose(opened.symbols);
  } catch (error) {
    refuse(error as Error);
  }
}
