/** The site's real store on an in-memory IndexedDB, with a made-up host and made-up securities. */
import { randomLcg, randomNormal } from "d3-random";
import { IDBFactory } from "fake-indexeddb";
import { vi } from "vitest";
import { dayNumber, isoDate, weekday } from "../../../web/src/prices/calendars";
import { readHistories } from "../../../web/src/prices/read/files";
import { securityFrom } from "../../../web/src/prices/security";
import type { Listing } from "../../../web/src/store/listing";

export const DAYS = Array.from({ length: 560 }, (_, i) => dayNumber("2022-01-03") + i).filter(
  (day) => weekday(day) < 5,
);

/** A close for each of `DAYS`. All securities stay near 100, so that only their moves tell them apart. */
export function closesOf(security: number): number[] {
  const move = randomNormal.source(randomLcg(security + 1))(0, 1.2);
  let gap = 0;
  return DAYS.map(() => Number((100 + (gap = 0.8 * gap + move())).toFixed(2)));
}

/** Rows `from` up to `to` of a security, as a file. */
export function fileOf(name: string, security: number, from: number, to: number, scale = 1): File {
  const rows = closesOf(security).map((close, row) => `${isoDate(DAYS[row])},${(close * scale).toFixed(2)}`);
  return new File([["date,close", ...rows.slice(from, to)].join("\n")], `${name}.csv`);
}

/** A symbol that the host has, with its first `rows`. */
export interface Hosted {
  symbol: string;
  security: number;
  rows: number;
  id?: string;
  from?: "site" | "sample";
}

function packOf({ symbol, security, rows }: Hosted): Blob {
  const about = { symbol, security: securityFrom(), source: "the host", repairs: [] };
  const tables = [{ about, rows, columns: { close: "f8", days: "i4" } }];
  const json = JSON.stringify({ format: 2, tables });
  const header = json.padEnd(Math.ceil(json.length / 8) * 8 + 4);
  const columns = [
    Float64Array.from(closesOf(security).slice(0, rows)),
    Int32Array.from(DAYS.slice(0, rows)),
  ];
  return new Blob([Uint32Array.of(header.length), header, ...columns]);
}

function host(hosted: Hosted[], asked: string[]) {
  const symbols = hosted.map(({ symbol, security, rows, id, from = "site" }) => ({
    ...{ id, symbol, from, name: "", currency: "", file: `${from}/${symbol}/${security}/${rows}` },
    last: isoDate(DAYS[rows - 1]),
    closes: closesOf(security).slice(rows - 3, rows),
  }));
  return async (path: string) => {
    asked.push(path);
    if (path === "catalogue.json") return Response.json({ format: 1, symbols, models: [] });
    return new Response(packOf(hosted[symbols.findIndex(({ file }) => file === path)]));
  };
}

let settle = async () => {};

/** Load the site, on a new device unless it is given an earlier visit's `disk`. */
export async function visit(hosted: Hosted[] = [], disk = new IDBFactory()) {
  await settle();
  const asked: string[] = [];
  vi.resetModules();
  vi.stubGlobal("indexedDB", disk);
  vi.stubGlobal("location", { href: "http://127.0.0.1/" });
  vi.stubGlobal("document", { title: "" });
  vi.stubGlobal("navigator", {});
  vi.stubGlobal(
    "BroadcastChannel",
    class {
      postMessage() {}
    },
  );
  vi.stubGlobal("fetch", host(hosted, asked));
  const site = {
    ...(await import("../../../web/src/store/backup")),
    ...(await import("../../../web/src/store/catalogue")),
    ...(await import("../../../web/src/store/database")),
    ...(await import("../../../web/src/store/earnings")),
    ...(await import("../../../web/src/store/editing")),
    ...(await import("../../../web/src/store/holdings")),
    ...(await import("../../../web/src/store/imported")),
    ...(await import("../../../web/src/store/plans")),
    ...(await import("../../../web/src/store/preferences")),
    ...(await import("../../../web/src/store/reconciling")),
    ...(await import("../../../web/src/store/services")),
    ...(await import("../../../web/src/store/stars")),
    ...(await import("../../../web/src/store/undo")),
    ...(await import("../../../web/src/importing/restoring")),
    ...(await import("../../../web/src/importing/saving")),
  };
  await site.loadCatalogue().then(site.carryNotes).then(site.keepReconciled);
  settle = async () => void (await site.reconcile().then(() => site.write([])));
  await settle();

  type How = Partial<Parameters<typeof site.save>[1]>;

  /** Open files as the page does, but for the worker. */
  async function open(files: File[], how: How = {}) {
    const read = await readHistories(files, {});
    const { isNameless, symbols } = read;
    const histories = await Promise.all(isNameless ? [read.asOne(how.sought)] : symbols.map(read.piecesOf));
    const retry = (join: How["join"]): unknown => open(files, { ...how, join });
    const saved = await site.save(
      { histories, refusals: [] },
      { name: files[0].name, isNameless, retry, ...how },
    );
    await settle();
    return saved;
  }

  /** Each listed symbol's number of rows. */
  async function lengths() {
    const all = await Promise.all(site.listings.value.map((listing) => site.loadPrices(listing)));
    return Object.fromEntries(all.map(({ symbol, days }) => [symbol, days.length]));
  }

  const listing = (symbol: string) => site.listings.value.find((one) => one.symbol === symbol) as Listing;
  const backUp = async () => new File([await site.makeBackup()], "backup.json");
  return { ...site, disk, asked, settle, open, lengths, listing, backUp };
}

export type Site = Awaited<ReturnType<typeof visit>>;
