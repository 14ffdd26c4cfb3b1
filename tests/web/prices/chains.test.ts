/** Chains as brokers lay them out. Python reads the same cases, in tests/python/prices/read/test_chains.py. */
import { expect, test } from "vitest";
import { isoDate } from "../../../web/src/prices/calendars";
import type { Chain } from "../../../web/src/prices/chain";
import { readFiles } from "../../../web/src/prices/read";
import { holdsChain, readChains } from "../../../web/src/prices/read/chains";
import cases from "../../cases/reading/chains.json";

function summary({ symbol, spot, multiplier, day, namedExpiry, contracts }: Chain) {
  const lines = contracts.map(({ expiry, kind, strike, bid, ask, last }) =>
    [expiry ? isoDate(expiry) : "-", kind, strike, bid, ask, ...(last ? [last] : [])]
      .join(" ")
      .replaceAll("NaN", "-"),
  );
  const days = { day: day && isoDate(day), namedExpiry: namedExpiry && isoDate(namedExpiry) };
  return { symbol: symbol || undefined, spot, multiplier, ...days, contracts: lines.sort() };
}

test.each(cases)("$name", async ({ file: name, lines, chains, refused, isChain = true }) => {
  const file = new File([lines.join("\n")], name);
  if (refused) await expect(readChains(file)).rejects.toThrow(refused);
  else {
    const expected = chains?.map((chain) => ({ ...chain, contracts: chain.contracts.toSorted() }));
    expect((await readChains(file)).map(summary)).toEqual(expected);
  }
  expect(await holdsChain(file)).toBe(isChain);
  if (isChain) await expect(readFiles([file])).rejects.toThrow("is an option chain");
});
