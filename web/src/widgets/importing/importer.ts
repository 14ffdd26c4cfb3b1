import { batch } from "@preact/signals";
import { wrap } from "comlink";
import type { Chain } from "../../prices/chain";
import type { Join } from "../../prices/joining";
import type { ReadOptions } from "../../prices/options";
import { plural } from "../../ui/format";
import { route } from "../../navigation/route";
import { select, selected, SYMBOL_VIEWS } from "../../navigation/selection";
import { isBackup } from "../../support/backupFile";
import type { Reader, Refusal } from "../../importing/reader.worker";
import { type ImportState, importState } from "../../importing/status";

/** How the files came. */
export interface ImportOptions {
  /** The symbol that the user went to get, which names a download such as HistoricalData_1709.csv. */
  sought?: string;
  /** Reopens the text that was pasted, if it is refused. */
  edit?: () => void;
  /** The answer to whether they join prices that they don't clearly agree with. */
  join?: Join;
}

/** Each file gets a worker of its own, so that stopping it is instant and frees its memory. */
let current: Worker | undefined;

export function stopImporting(next: ImportState = { stage: "done", notes: [] }): void {
  current?.terminate();
  current = undefined;
  importState.value = next;
}

addEventListener("hashchange", () => importState.peek().stage === "reading" || stopImporting());

const restore = async (file: File) => (await import("../../importing/restoring")).restoreBackup(file);

/** Read files on this device, ask what is unclear, store their prices and show them. A backup is restored. */
export async function importFiles(files: File[], how: ImportOptions = {}, options: ReadOptions = {}) {
  if (!files.length) return;
  const { sought, edit, join } = how;
  const name = files.length > 1 ? plural(files.length, "file") : files[0].name;
  stopImporting({ stage: "reading", name });
  const worker = (current = new Worker(new URL("../../importing/reader.worker.ts", import.meta.url), {
    type: "module",
  }));
  const reader = wrap<Reader>(worker);
  worker.onerror = () => refuse({ message: "The file reader didn't load. Reload the page and try again." });

  function refuse({ message, question }: Refusal) {
    if (worker !== current) return;
    const answer = (more: ReadOptions) => void importFiles(files, how, { ...options, ...more });
    stopImporting(question ? { stage: "asking", question, answer } : { stage: "failed", message, edit });
  }

  async function choose(symbols: string[], isNameless = false) {
    importState.value = { stage: "reading", name };
    const taking = isNameless ? reader.takeAsOne(sought || undefined) : reader.take(symbols);
    const [taken, { save }] = await Promise.all([taking, import("../../importing/saving")]);
    worker.terminate(); // Its copy of the file goes before storing makes another.
    if (!taken.histories.length) return refuse(taken.refusals[0]);
    if (worker !== current) return;
    const retry = (answer: Join) => void importFiles(files, { ...how, join: answer }, options);
    const open = SYMBOL_VIEWS.includes(route.peek().view) ? selected.peek() : undefined;
    const { symbol, next } = await save(taken, { name, sought, isNameless, open, join, retry });
    if (worker !== current) return;
    batch(() => {
      if (symbol) select({ symbol, from: "file" });
      stopImporting(next.stage === "failed" ? { ...next, edit } : next);
    });
  }

  async function showChains(chains: Chain[]) {
    const loaded = await import("./chains");
    if (worker === current) batch(() => (loaded.showChains(chains), stopImporting()));
  }

  try {
    if (files.length === 1 && (await isBackup(files[0]))) return stopImporting(await restore(files[0]));
    const opened = await reader.open(files, options);
    if ("message" in opened) refuse(opened);
    else if ("chains" in opened) await showChains(opened.chains);
    else if (opened.symbols.length > 1 && !opened.isNameless)
      importState.value = {
        stage: "choosing",
        symbols: opened.symbols,
        choose: (some) => void choose(some).catch(refuse),
      };
    else await choose(opened.symbols, opened.isNameless);
  } catch (error) {
    refuse(error as Error);
  }
}
