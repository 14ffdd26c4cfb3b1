/** Brings many symbols up to date, whenever the page is opened. */
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { type Instrument, ServiceError } from "../../sources/service";
import { feedOf, hasAgreed, isOffered, servicesReady } from "../../store/services";
import { listingOf } from "../../store/fetched";
import { add, refresh } from "../../importing/fetching";

/** A page that is come back to after this long counts as opened again, as an installed one often is. */
const AWAY_MS = 600_000;

export interface RefreshProgress {
  done: number;
  total: number;
  /** One for each message, with the symbols that it kept from being updated. */
  failures: { error: Error; symbols: string[] }[];
}

/** Goes up whenever the page is opened again, or its network returns. */
export const reopenCount = signal(0);

let openedAt = Date.now();
function reopen() {
  openedAt = Date.now();
  reopenCount.value++;
}
addEventListener("online", reopen);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && Date.now() - openedAt > AWAY_MS) reopen();
});

function isDue(instrument: Instrument): boolean {
  const listing = listingOf(instrument);
  const mayAsk = isOffered(instrument.service) && hasAgreed(instrument.service);
  return mayAsk && Date.now() >= ((listing && feedOf(listing)?.dueAt) ?? 0);
}

/** Each service has its own queue, so that coins don't wait for stocks. */
async function run(
  instruments: Instrument[],
  signal: AbortSignal,
  tell: (progress: RefreshProgress) => void,
) {
  const failures = new Map<string, RefreshProgress["failures"][number]>();
  let done = 0;
  const report = () =>
    signal.aborted || tell({ done, total: instruments.length, failures: [...failures.values()] });

  async function update(instrument: Instrument) {
    const [listing, how] = [listingOf(instrument), { isOneOfMany: true, signal }];
    await (listing ? refresh(listing, instrument.service, how) : add(instrument, how));
  }

  async function runQueue(name: string) {
    let general: Error | undefined;
    for (const instrument of instruments.filter(({ service }) => service === name)) {
      const error = general ?? (await update(instrument).catch((thrown: Error) => thrown));
      if (error instanceof ServiceError && error.isGeneral && error.service === name) general = error;
      if (error) {
        const symbols = [...(failures.get(error.message)?.symbols ?? []), instrument.symbol];
        failures.set(error.message, { error, symbols });
      }
      done++;
      report();
    }
  }

  report();
  await Promise.all([...new Set(instruments.map(({ service }) => service))].map(runQueue));
}

/** Update those of `wanted()` that are due, on opening and whenever `inputs` change. */
export function useRefresh(
  wanted: () => Instrument[],
  inputs: unknown[],
): [RefreshProgress, again: () => void] {
  const [progress, setProgress] = useState<RefreshProgress>({ done: 0, total: 0, failures: [] });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    void servicesReady.then(() => run(wanted().filter(isDue), stop.signal, setProgress));
    return () => stop.abort();
  }, [attempt, reopenCount.value, ...inputs]);
  return [progress, () => setAttempt(attempt + 1)];
}
