import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { sizeBudget } from "../../../web/build/budget";

const fail = (message: string) => {
  throw new Error(message);
};

function build(extra: Record<string, string>) {
  const code = {
    index: 'import("./PriceChart-12345678.js");new Worker("engine.worker-12345678.js")',
    PriceChart: "",
    "engine.worker": ["graphs", "webgl", "wasm"].map((name) => `import("./${name}-12345678.js")`).join(),
    graphs: 'import{a}from"./tfjs-12345678.js"',
    webgl: "",
    wasm: "",
    tfjs: "",
    ...extra,
  };
  const files = Object.entries(code).map(([name, source]) => ({
    type: "asset",
    fileName: `assets/${name.includes("-") ? name : `${name}-12345678`}.js`,
    source,
  }));
  const check = sizeBudget(1000).writeBundle as (options: unknown, bundle: unknown) => void;
  return () =>
    check.call(
      { error: fail, info() {} },
      {},
      Object.fromEntries(files.map((file) => [file.fileName, file])),
    );
}

test("the build fails when something that the first forecast imports outgrows the budget", () => {
  expect(build({ tfjs: randomBytes(2000).toString("hex") })).toThrow("the limit is 1 kB");
});

test("a view that loads later does not count, nor does its worker's copy of a back end", () => {
  expect(build({ "wasm-87654321": randomBytes(2000).toString("hex") })).not.toThrow();
  expect(build({ LabView: randomBytes(2000).toString("hex") })).not.toThrow();
});
