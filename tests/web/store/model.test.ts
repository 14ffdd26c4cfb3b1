/**
 * Whatever order things are done in, the store holds what the user believes that it does.
 * `RUNS=500 SEED=7 npx vitest run tests/web/store/model` searches further.
 */
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Listing } from "../../../web/src/store/listing";
import { matcher } from "../../../web/src/store/matching";
import type { UndoEntry } from "../../../web/src/store/undo";
import { closesOf, DAYS, fileOf, type Hosted, type Site, visit } from "./device";

const SECURITIES = [0, 1, 2, 3];
const CLOSES = SECURITIES.map(closesOf);
const [PUBLISHED, SAMPLE, SAMPLE_ROWS] = [0, 1, 60];
const NAMES = ["A", "a", "B", "PUB", "OLD", "download"];
const SECRET = "the-key-of-a-service";

/** What the user can see, each thing under a key such as "plans 2" or "portfolio". Rows are [first, end). */
interface View {
  [thing: `rows ${number}`]: [number, number] | undefined;
  [thing: `name ${number}` | `earnings ${number}`]: string | undefined;
  /** By stop: the price that it was closed at by hand, or else 0. */
  [thing: `plans ${number}`]: Record<number, number> | undefined;
  [thing: `star ${number}`]: true | undefined;
  portfolio: { held: Record<number, number>; dollarsPerEuro?: number };
  account?: number;
}
type Thing = keyof View;
type Change = { before: View; after: View };

interface Model {
  view: View;
  past: View[];
  /** What could be seen before and after each change that can be undone. */
  changes: Map<string, Change>;
  backup?: { file: File; view: View };
  /** Holdings of prices that were deleted wait to be matched again, so a restore may add to them. */
  everDeleted: Set<number>;
}

interface Real {
  site: Site;
  hosted: Hosted;
  securityOfId: Map<string, number>;
}

const EMPTY: View = { portfolio: { held: {} } };
const NOTES = ["plans", "star", "earnings"] as const;

const load = ({ hosted }: Pick<Real, "hosted">, disk?: Site["disk"]) =>
  visit([hosted, { symbol: "OLD", from: "sample", security: SAMPLE, rows: SAMPLE_ROWS }], disk);

/** Whose prices a listing has. They must be one security's, with no day missing. */
async function identify({ site }: Real, listing: Listing) {
  const { days, close } = await site.loadPrices(listing);
  const rows: [number, number] = [DAYS.indexOf(days[0]), DAYS.indexOf(days[0]) + days.length];
  const security = CLOSES.findIndex((closes) => `${closes.slice(...rows)}` === `${close}`);
  expect(security, `${listing.symbol} is a mix`).not.toBe(-1);
  return { security, rows };
}

async function look(real: Real): Promise<View> {
  const { site, securityOfId } = real;
  await site.settle();
  const view: View = { portfolio: { held: {} }, account: site.preference("account USD") };
  const seen: number[] = [];
  for (const listing of site.listings.value) {
    const { security, rows } = await identify(real, listing);
    seen.push(security);
    securityOfId.set(listing.id, security);
    view[`star ${security}`] = site.isStarred(listing) || undefined;
    const plans = site.plansOf(listing).map(({ stop, exit }) => [stop, exit?.price ?? 0]);
    view[`plans ${security}`] = plans.length ? Object.fromEntries(plans) : undefined;
    view[`earnings ${security}`] = site.typedEarnings(listing)?.[0].first;
    if (security === PUBLISHED) expect(rows[1]).toBeGreaterThanOrEqual(real.hosted.rows);
  }
  expect(new Set(seen).size, "each security is listed once").toBe(seen.length);
  for (const listing of site.imported.value) {
    const { security, rows } = await identify(real, listing);
    Object.assign(view, { [`rows ${security}`]: rows, [`name ${security}`]: listing.symbol });
  }
  const match = matcher({ listings: site.listings.value, isLive: false });
  for (const holding of site.holdings.value ?? []) {
    const { listing } = match(holding);
    const security = securityOfId.get(holding.securityId ?? listing?.id ?? "") ?? -1;
    if (listing) expect(securityOfId.get(listing.id), "a holding passed to another").toBe(security);
    view.portfolio.held[security] = (view.portfolio.held[security] ?? 0) + holding.quantity;
  }
  const rates = site.typedRates.value;
  view.portfolio.dollarsPerEuro = rates.get("EUR/USD") ?? (1 / Number(rates.get("USD/EUR")) || undefined);
  return view;
}

const listingOf = ({ site, securityOfId }: Real, security: number) =>
  site.listings.value.find(({ id }) => securityOfId.get(id) === security);

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const thingsIn = (...views: View[]) => [...new Set(views.flatMap(Object.keys))] as Thing[];

function addRows(view: View, security: number, [first, end]: [number, number]) {
  const known = view[`rows ${security}`] ?? [first, end];
  view[`rows ${security}`] = [Math.min(known[0], first), Math.max(known[1], end)];
}

/** Of a published symbol, the user sees the site's rows too, and only those past them need be stored. */
async function allowSiteRows({ view }: Model, real: Real) {
  const thing = `rows ${PUBLISHED}` as const;
  const [believed, stored] = [view[thing], (await look(real))[thing]];
  if (believed && stored && Math.max(believed[1], stored[1]) <= real.hosted.rows) view[thing] = stored;
}

function forget({ view, everDeleted }: Model, security: number) {
  view[`rows ${security}`] = view[`name ${security}`] = undefined;
  if (security === PUBLISHED) return;
  everDeleted.add(security);
  for (const note of NOTES) view[`${note} ${security}`] = undefined;
}

/** The store chooses the names of new symbols, and the model takes them as it finds them. */
async function learnNames({ view }: Model, real: Real) {
  const seen = await look(real);
  for (const security of SECURITIES) view[`name ${security}`] ??= seen[`name ${security}`];
}

/** An action changes both the store and the model's view, and the two must then agree. */
function command<Given extends unknown[]>(
  name: string,
  given: { [At in keyof Given]: fc.Arbitrary<Given[At]> },
  act: (model: Model, real: Real, ...given: Given) => Promise<unknown>,
) {
  return fc.tuple<Given>(...given).map((values): fc.AsyncCommand<Model, Real> => ({
    check: () => true,
    toString: () => `${name}(${JSON.stringify(values).slice(1, -1)})`,
    async run(model, real) {
      const before = structuredClone(model.view);
      model.past.push(before);
      await act(model, real, ...values);
      const after = await look(real);
      expect(after).toEqual(model.view);
      model.view = structuredClone(after);
      for (const key of await real.site.readKeys(real.site.UNDO_TABLE))
        if (!model.changes.has(key)) model.changes.set(key, { before, after });
    },
  }));
}

/** An action on a security's listing, which does nothing while it has none. */
const onListing = <Value>(
  name: string,
  given: fc.Arbitrary<Value>,
  act: (model: Model, real: Real, listing: Listing, security: number, value: Value) => Promise<unknown>,
) =>
  command<[number, Value]>(name, [security, given], async (model, real, security, value) => {
    const listing = listingOf(real, security);
    return listing && act(model, real, listing, security, value);
  });

const security = fc.constantFrom(...SECURITIES);
const name = fc.constantFrom(...NAMES);
const number = (min: number, max: number) => fc.integer({ min, max });

const open = command(
  "open",
  [security, name, number(0, 30), number(70, 130)],
  async (model, real, security, name, first, end) => {
    // The catalogue gives only a published symbol's last closes, so a file of another name must have those.
    if (security === PUBLISHED && name !== "PUB") end = Math.max(end, real.hosted.rows);
    await real.site.open([fileOf(name, security, first, end)]);
    addRows(model.view, security, [first, end]);
    if (security === PUBLISHED) addRows(model.view, security, [0, real.hosted.rows]);
    await allowSiteRows(model, real);
    await learnNames(model, real);
  },
);

const paste = onListing("paste", number(1, 3), async (model, real, listing, security, count) => {
  const [first, end] = (await identify(real, listing)).rows;
  await real.site.open([fileOf("Pasted table", security, end, end + count)], { open: listing });
  addRows(model.view, security, [first, end + count]);
  await learnNames(model, real);
});

const rename = onListing("rename", name, async (model, { site }, listing, security, name) => {
  if (listing.from !== "file" || listing.symbol === name) return;
  const nameOf = (other: number) => model.view[`name ${other}`];
  const holder = SECURITIES.find(
    (other) => other !== security && nameOf(other)?.toUpperCase() === name.toUpperCase(),
  );
  await site.renameImport(listing.symbol, name);
  model.view[`name ${security}`] = holder === undefined ? name : nameOf(holder);
  if (holder !== undefined) forget(model, holder);
});

const remove = onListing("delete", fc.constant(0), async (model, { site }, { id }, security) => {
  const own = site.imported.value.filter((listing) => listing.id === id);
  if (!own.length) return;
  await site.deleteImports(own);
  forget(model, security);
});

const star = onListing("star", fc.boolean(), async ({ view }, { site }, listing, security, isOff) => {
  await site.setStar(listing, !isOff);
  view[`star ${security}`] = !isOff || undefined;
});

const PLAN = { symbol: "A", entry: 100, target: 110, from: "2022-03-01", until: "2022-04-01" };

const plan = onListing("plan", number(1, 3), async ({ view }, { site }, listing, security, stop) => {
  await site.savePlan(listing, { ...PLAN, stop });
  view[`plans ${security}`] = { ...view[`plans ${security}`], [stop]: 0 };
});

const closePlan = onListing(
  "closePlan",
  number(90, 99),
  async ({ view }, { site }, listing, security, price) => {
    const [first] = site.plansOf(listing);
    if (!first) return;
    await site.savePlan(listing, { ...first, exit: { date: "2022-03-15", price } });
    view[`plans ${security}`] = { ...view[`plans ${security}`], [first.stop]: price };
  },
);

const deletePlan = onListing(
  "deletePlan",
  number(0, 1),
  async ({ view }, { site }, listing, security, at) => {
    const chosen = site.plansOf(listing)[at];
    if (!chosen) return;
    await site.deletePlan(listing, chosen);
    const left = Object.entries(view[`plans ${security}`] ?? {}).filter(
      ([stop]) => Number(stop) !== chosen.stop,
    );
    view[`plans ${security}`] = left.length ? Object.fromEntries(left) : undefined;
  },
);

const earnings = onListing("earnings", number(10, 20), async ({ view }, { site }, listing, security, day) => {
  const date = (view[`earnings ${security}`] = `2022-08-${day}`);
  await site.changeEarnings(listing, [{ first: date, last: date, time: "after" }]);
});

const hold = command(
  "hold",
  [fc.subarray(SECURITIES), number(1, 99), fc.boolean()],
  async ({ view }, real, securities, quantity, isReplacing) => {
    if (isReplacing) view.portfolio.held = {};
    const added = securities.flatMap((security) => {
      const { id, symbol, from = "sample" } = listingOf(real, security) ?? {};
      if (from === "sample" || !symbol) return [];
      view.portfolio.held[security] = (view.portfolio.held[security] ?? 0) + quantity;
      return { symbol, quantity, securityId: id };
    });
    await real.site.changeHoldings("Imported holdings", added, isReplacing ? real.site.holdings.value : []);
  },
);

const rate = command(
  "rate",
  [fc.constantFrom(0.5, 2, 4), fc.boolean()],
  async ({ view }, { site }, rate, isInverse) => {
    await (isInverse ? site.setRate("USD", "EUR", 1 / rate) : site.setRate("EUR", "USD", rate));
    view.portfolio.dollarsPerEuro = rate;
  },
);

const deleteHoldings = command("deleteHoldings", [], async ({ view }, { site }) => {
  await site.deleteHoldings();
  view.portfolio = { held: {} };
});

const account = command("account", [number(0, 3)], async ({ view }, { site }, size) => {
  await (size ? site.setPreference("account USD", size) : site.deletePreference("account USD"));
  await site.agree("Twelve Data", SECRET);
  view.account = size || undefined;
});

const undo = command("undo", [number(0, 4)], async (model, real, back) => {
  const entries = await real.site.readTable<UndoEntry>(real.site.UNDO_TABLE);
  const key = real.site.undoableKeys(entries)[back];
  if (!key) return;
  await real.site.undo(key);
  const [view, { before, after }] = [await look(real), model.changes.get(key) as Change];
  for (const thing of thingsIn(view, model.view, before, after)) {
    const once = model.past.map((earlier) => earlier[thing]);
    expect(once, `${thing} is as it once was`).toContainEqual(view[thing]);
    if (!same(before[thing], after[thing]))
      expect(view[thing], `${thing} is put back`).toEqual(before[thing]);
  }
  if (!back && same(after, model.view)) expect(view).toEqual(before);
  for (const security of SECURITIES) if (!view[`rows ${security}`]) model.everDeleted.add(security);
  model.view = view;
});

const backUp = command("backUp", [], async (model, { site }) => {
  model.backup = { file: await site.backUp(), view: structuredClone(model.view) };
  expect(await model.backup.file.text()).not.toContain(SECRET);
});

const restore = command("restore", [], async (model, real) => {
  const { view, backup, everDeleted } = model;
  if (!backup) return;
  await real.site.restoreBackup(backup.file);
  const { portfolio, account = view.account } = backup.view;
  for (const security of SECURITIES) {
    const rows = backup.view[`rows ${security}`];
    if (rows) addRows(view, security, rows);
    for (const thing of [`star ${security}`, `earnings ${security}`] as const)
      Object.assign(view, { [thing]: backup.view[thing] ?? view[thing] });
    for (const [stop, price] of Object.entries(backup.view[`plans ${security}`] ?? {})) {
      const plans = (view[`plans ${security}`] ??= {});
      plans[Number(stop)] = price || (plans[Number(stop)] ?? 0);
    }
  }
  const held = { ...view.portfolio.held, ...portfolio.held };
  const seen = (await look(real)).portfolio.held;
  for (const security of everDeleted) if (seen[security] > held[security]) held[security] = seen[security];
  view.portfolio = { held, dollarsPerEuro: portfolio.dollarsPerEuro ?? view.portfolio.dollarsPerEuro };
  view.account = account;
  await allowSiteRows(model, real);
  await learnNames(model, real);
});

const moveDevice = command("moveToEmptyDevice", [], async (model, real) => {
  const file = await real.site.backUp();
  real.site = await load(real);
  model.past.push(EMPTY);
  await real.site.restoreBackup(file);
  await allowSiteRows(model, real);
  for (const key of await real.site.readKeys(real.site.UNDO_TABLE))
    model.changes.set(key, { before: EMPTY, after: structuredClone(model.view) });
});

const deleteEverything = command("deleteEverything", [], async (model, { site }) => {
  await site.deleteEverything();
  await site.settle();
  for (const table of await site.tableNames()) expect(await site.readKeys(table), table).toEqual([]);
  model.view = structuredClone(EMPTY);
  for (const security of SECURITIES) model.everDeleted.add(security);
});

const reload = command("reload", [number(0, 20), fc.boolean()], async (_, real, newRows, hasNewId) => {
  const { rows, id } = real.hosted;
  real.hosted = { ...real.hosted, rows: Math.min(rows + newRows, 200), id: hasNewId ? `${id}'` : id };
  real.site = await load(real, real.site.disk);
});

const COMMANDS = [
  ...[open, open, open, paste, rename, rename, remove, star, earnings, hold, hold, rate, account],
  ...[plan, plan, plan, closePlan, deletePlan],
  ...[undo, undo, undo, undo, backUp, restore, restore, moveDevice, deleteHoldings, deleteEverything, reload],
];

test("in any order, the store holds what the user believes", { timeout: 600_000 }, async () => {
  const { RUNS = 15, SEED = 1 } = process.env;
  async function start() {
    const hosted = { symbol: "PUB", id: "published", security: PUBLISHED, rows: 100 };
    const real: Real = { hosted, site: await load({ hosted }), securityOfId: new Map() };
    const model: Model = { view: await look(real), past: [], changes: new Map(), everDeleted: new Set() };
    return { model, real };
  }
  await fc.assert(
    fc.asyncProperty(fc.commands(COMMANDS, { maxCommands: 40, size: "max" }), (commands) =>
      fc.asyncModelRun(start, commands),
    ),
    { numRuns: Number(RUNS), seed: Number(SEED) },
  );
});
