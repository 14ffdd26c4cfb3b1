import { signal } from "@preact/signals";
import { catalogue } from "../store/catalogue";
import { fetchFile } from "../support/site";
import { readBundle } from "../engine/bundle";

/** Under `serve`, symbols past this many are saved only when they are opened. */
const STORED_SYMBOLS_SAVED = 100;

export type OfflineState =
  { stage: "unavailable" | "saving" | "ready" | "failed" } | { stage: "asking"; bytes: number };

export const offline = signal<OfflineState>({ stage: "unavailable" });
/** Set once a newer publish is saved: call it to switch over. */
export const update = signal<(() => void) | undefined>(undefined);

/** Missing on plain HTTP, where everything else still works. */
const workers: ServiceWorkerContainer | undefined = import.meta.env.PROD
  ? navigator.serviceWorker
  : undefined;
const scope = new URL(".", location.href).href;
const isOurs = () => Boolean(workers?.controller?.scriptURL.startsWith(`${scope}sw.js`));

export const isReturnVisit = isOurs();

let isTouched = false;
/** This tab has told a newer version to take over. */
let isSwitching = false;
for (const type of ["pointerdown", "keydown", "change", "drop"])
  addEventListener(type, () => (isTouched = true), true);

/** What `serve` lists is not in the worker's own list, so it is asked for once, and kept on its way here. */
async function saveStored(): Promise<void> {
  const { symbols, models } = catalogue.value;
  const isUnsaved = async (path = "") =>
    path.startsWith("stored/") && !(await caches.match(path.split("?")[0]));
  await fetchFile("catalogue.json");
  for (const { file } of symbols.slice(0, STORED_SYMBOLS_SAVED))
    if (file && (await isUnsaved(file))) await fetchFile(file);
  for (const { folder, extras } of models.slice(0, STORED_SYMBOLS_SAVED)) {
    if (!(await isUnsaved(`${folder}/card.json`))) continue;
    await readBundle(async (name) => (await fetchFile(`${folder}/${name}`)).blob());
    if (extras) await fetchFile(extras);
  }
}

async function askWorker(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  workers?.controller?.postMessage("status", [port2]);
  const { data } = await new Promise<MessageEvent<{ isSaved: boolean; bytes: number }>>(
    (answered) => (port1.onmessage = answered),
  );
  if (catalogue.value.live) {
    const save = () => saveStored().catch(() => undefined);
    await save();
    catalogue.subscribe(() => void save());
  }
  offline.value = data.isSaved ? { stage: "ready" } : { stage: "asking", bytes: data.bytes };
}

/**
 * Follow a service worker as it installs. A new version waits until it is whole. It then takes over at once,
 * unless someone is at work.
 */
function follow(registration: ServiceWorkerRegistration, worker: ServiceWorker | null): void {
  const onChange = () => {
    if (worker?.state === "redundant" && offline.value.stage === "saving")
      offline.value = { stage: "failed" };
    if (worker?.state !== "installed" || !registration.active) return;
    const takeOver = () => ((isSwitching = true), worker.postMessage("take over"));
    if (isTouched && offline.value.stage !== "saving") update.value = takeOver;
    else takeOver();
  };
  worker?.addEventListener("statechange", onChange);
  onChange();
}

/** Save the site for offline use. `agreed` is the user's yes to saving a large site. */
export async function saveOffline({ agreed = false } = {}): Promise<void> {
  if (!workers) return;
  const wasOurs = isOurs();
  let hasWorker = wasOurs;
  workers.oncontrollerchange = () => {
    // Where another version has taken over, this page's files are gone with the old one. Still, it is not
    // for another tab to cut short what someone is doing in this one.
    if (!hasWorker) void askWorker();
    else if (isSwitching || !isTouched) location.reload();
    else update.value = () => location.reload();
    hasWorker = true;
  };
  if (agreed || !wasOurs) offline.value = { stage: "saving" };
  try {
    const known = await workers.getRegistration();
    const registration =
      known?.scope === scope && known.active && !agreed
        ? known
        : await workers.register(agreed ? "sw.js?agreed" : "sw.js", { updateViaCache: "none" });
    registration.onupdatefound = () => follow(registration, registration.installing);
    follow(registration, registration.installing ?? registration.waiting);
    if (registration === known && !agreed) {
      known.update().catch(() => undefined); // The server may be gone.
      if (wasOurs) await askWorker();
      else known.active?.postMessage("claim"); // After a forced reload, a page starts with no worker.
    }
  } catch {
    offline.value = { stage: "unavailable" };
  }
}
