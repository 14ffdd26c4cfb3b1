import { afterEach, expect, test, vi } from "vitest";

const SURROUNDINGS = [
  "Worker",
  "location",
  "history",
  "localStorage",
  "indexedDB",
  "fetch",
  "addEventListener",
];

/** The browser's globals that a module reads while it is imported. */
async function usedBy(load: () => Promise<unknown>): Promise<string[]> {
  const used = new Set<string>();
  vi.resetModules();
  for (const name of SURROUNDINGS) {
    vi.stubGlobal(name, undefined);
    Object.defineProperty(globalThis, name, { configurable: true, get: () => void used.add(name) });
  }
  await load();
  return [...used];
}

afterEach(() => vi.unstubAllGlobals());

test.each([
  ["the engine", () => import("../../../web/src/engine/dailyForecast")],
  ["the chart", () => import("../../../web/src/widgets/forecast/FanChart")],
])("importing %s starts no worker, and reads neither the address nor anything stored", async (_, load) => {
  expect(await usedBy(load)).toEqual([]);
});

test("the engine's worker starts when a page asks", async () => {
  const start = async () => (await import("../../../web/src/engine/scheduler")).startEngine();
  expect(await usedBy(() => start().catch(() => undefined))).toEqual(["Worker"]);
});
