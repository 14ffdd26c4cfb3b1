import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Plugin } from "vite";
import { originsFor } from "../src/sources/origins.ts";

/** A page that holds this mark draws with tfjs-vis, which compiles expressions and writes style tags. */
const USES_TFJS_VIS = "data-tfjs-vis";

/** Give each page the strictest policy that its libraries allow. A static host sends no such header. */
export function contentSecurityPolicy(): Plugin {
  let origins: string[] = [];
  return {
    name: "content-security-policy",
    apply: "build",
    configResolved({ publicDir }) {
      const { liveServices, stockData } = JSON.parse(readFileSync(join(publicDir, "catalogue.json"), "utf8"));
      origins = liveServices === false ? [] : originsFor(stockData);
    },
    transformIndexHtml: {
      order: "post",
      handler(html, { filename }) {
        const loose = html.includes(USES_TFJS_VIS);
        const inlineScripts = [...html.matchAll(/<script>(.*?)<\/script>/gs)].map(
          ([, code]) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`,
        );
        const policy = [
          "default-src 'self'",
          [
            "script-src 'self' 'wasm-unsafe-eval'",
            ...inlineScripts,
            ...(loose ? ["'unsafe-eval'"] : []),
          ].join(" "),
          `style-src 'self'${loose ? " 'unsafe-inline'" : ""}`,
          // `publish --no-live-services` takes this one out again.
          ...(origins.length && basename(filename) === "index.html"
            ? [["connect-src 'self'", ...origins].join(" ")]
            : []),
          "object-src 'none'",
          "base-uri 'none'",
          "form-action 'none'",
        ].join("; ");
        return html.replace(
          /<meta charset[^>]*>/,
          (charset) => `${charset}\n    <meta http-equiv="Content-Security-Policy" content="${policy}" />`,
        );
      },
    },
  };
}
