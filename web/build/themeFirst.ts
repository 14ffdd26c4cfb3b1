import type { Plugin } from "vite";

const SHEETS = /(?:[ \t]*<link rel="stylesheet"[^>]*>\n?)+/;

/** Vite links a page's own styles before the shared ones, which would then win over them. */
export const themeFirst = (): Plugin => ({
  name: "theme-first",
  transformIndexHtml: {
    order: "post",
    handler: (html) =>
      html.replace(SHEETS, (links) =>
        links
          .split(/(?<=\n)/)
          .sort((a, b) => Number(b.includes("theme.css")) - Number(a.includes("theme.css")))
          .join(""),
      ),
  },
});
