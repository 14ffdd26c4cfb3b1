import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin, Rolldown } from "vite";

const packages = new Set<string>();

function note(bundle: Rolldown.OutputBundle): void {
  for (const id of Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []))) {
    const folder = id.replaceAll("\\", "/").match(/^[^\0].*\/node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
    if (folder) packages.add(folder);
  }
}

/** Each worker is a build of its own, which Vite's own list of licences leaves out. */
export const workerLicences = (): Plugin => ({
  name: "worker-licences",
  generateBundle: (_, bundle) => note(bundle),
});

/** List every package in the site, and each wording of a licence once. `others` give no code, as a font. */
export function licences(others: string[]): Plugin {
  return {
    name: "licences",
    generateBundle(_, bundle) {
      note(bundle);
      const byText = new Map<string, string>();
      for (const folder of [...packages, ...others].sort()) {
        const read = (file: string) => readFileSync(join(folder, file), "utf8");
        const { name, version, license } = JSON.parse(read("package.json")) as Record<string, string>;
        const file = readdirSync(folder).find((name) => /^(licen[cs]e|copying)/i.test(name));
        const text = file ? read(file).trim() : `See https://spdx.org/licenses/${license}.html`;
        byText.set(text, `${byText.get(text) ?? ""}## ${name} ${version} (${license})\n`);
      }
      const source = [...byText].map(([text, names]) => `${names}\n${text}\n`).join("\n");
      this.emitFile({ type: "asset", fileName: "licences.txt", source: `\ufeff${source}` });
    },
  };
}
