import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { Plugin } from "vite";

const SHIPPED_MODELS = ["pretrained", "walk"];
const BUNDLE_FILE = /^(model\.json|card\.json|.*\.bin)$/;
const OFFLINE_LIST = "offline.js";

/** Complete the site with no Python: add the shipped models, and list every file for use offline. */
export function shippedContent(modelsFolder: string): Plugin {
  const modelFiles = () =>
    SHIPPED_MODELS.flatMap((model) =>
      readdirSync(join(modelsFolder, model))
        .filter((name) => BUNDLE_FILE.test(name))
        .map((name) => `${model}/${name}`),
    );
  return {
    name: "shipped-content",
    configureServer(server) {
      server.middlewares.use("/models", (request, response, next) => {
        const file = modelFiles().find((name) => request.url === `/${name}`);
        return file ? response.end(readFileSync(join(modelsFolder, file))) : next();
      });
    },
    generateBundle() {
      for (const file of modelFiles()) {
        const source = readFileSync(join(modelsFolder, file));
        this.emitFile({ type: "asset", fileName: `models/${file}`, source });
      }
    },
    writeBundle({ dir = "" }) {
      const files = readdirSync(dir, { recursive: true, encoding: "utf8" })
        .map((name) => join(dir, name))
        .filter((path) => statSync(path).isFile())
        .map((path) => {
          const content = readFileSync(path);
          return {
            url: relative(dir, path).replaceAll(sep, "/"),
            size: content.length,
            sha256: createHash("sha256").update(content).digest("base64"),
          };
        });
      writeFileSync(join(dir, OFFLINE_LIST), `self.OFFLINE_FILES = ${JSON.stringify(files)};\n`);
    },
  };
}
