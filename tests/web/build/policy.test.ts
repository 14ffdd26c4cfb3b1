import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, type Rolldown } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { contentSecurityPolicy } from "../../../web/build/policy";

/** The pages of a small site with this catalogue that may ask `origin`. */
async function pagesThatMayAsk(catalogue: object, origin = "https:"): Promise<string[]> {
  const root = mkdtempSync(join(tmpdir(), "policy-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const input = ["index.html", "figures.html"].map((page) => join(root, page));
  for (const page of input) writeFileSync(page, '<meta charset="utf-8" />');
  writeFileSync(join(root, "catalogue.json"), JSON.stringify(catalogue));
  const { output } = (await build({
    root,
    publicDir: root,
    logLevel: "silent",
    plugins: [contentSecurityPolicy()],
    build: { write: false, rolldownOptions: { input } },
  })) as Rolldown.RolldownOutput;
  return output.flatMap((file) =>
    file.type === "asset" && file.source.toString().includes(origin) ? file.fileName : [],
  );
}

test("only the site's own page may ask price services, and only if its catalogue allows", async () => {
  expect(await pagesThatMayAsk({})).toEqual(["index.html"]);
  expect(await pagesThatMayAsk({ liveServices: false })).toEqual([]);
});

test("the stock data set may be moved, or turned off alone", async () => {
  const usual = " https://*.hf.co https://huggingface.co;";
  expect(await pagesThatMayAsk({}, usual)).toEqual(["index.html"]);
  expect(
    await pagesThatMayAsk({ stockData: "https://example.org/US" }, " https://example.org;"),
  ).toHaveLength(1);
  expect(await pagesThatMayAsk({ stockData: "off" }, " https://api.twelvedata.com;")).toHaveLength(1);
});
