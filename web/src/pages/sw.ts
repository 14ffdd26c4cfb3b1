/** The service worker: it saves one whole version of the site, and serves only that. */
import { precacheAndRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { NetworkFirst } from "workbox-strategies";

declare const self: {
  /** Written by the build and by `publish`. When it changes, the browser installs this worker anew. */
  OFFLINE_FILES: { url: string; size: number; sha256: string }[];
  importScripts(url: string): void;
  skipWaiting(): void;
  clients: { claim(): void };
  addEventListener(type: "activate" | "message", listener: (event: MessageEvent) => void): void;
};

const UNASKED_BYTES = 25e6;

self.importScripts("offline.js");
const bytes = self.OFFLINE_FILES.reduce((sum, { size }) => sum + size, 0);
const isSaved = bytes <= UNASKED_BYTES || location.search === "?agreed";

// An embedded chart has no way to switch versions, so its page and its catalogue always come from the host.
precacheAndRoute(
  (isSaved ? self.OFFLINE_FILES : [])
    .filter(({ url }) => url !== "embed.html")
    .map(({ url, sha256 }) => ({
      url,
      // These are named by their content, so a copy that the page has just loaded will do.
      revision: /^(assets|data)\//.test(url) ? null : sha256,
      // A publish in the middle of saving fails this check. Pages are spared: hosts often add to them.
      integrity: url.endsWith(".html") ? undefined : `sha256-${sha256}`,
    })),
  { ignoreURLParametersMatching: [/^(?!embed$)/], cleanURLs: false },
);

// Under `serve` the catalogue and the stored symbols change at any time, so the server's come first.
const root = new URL(".", location.href).href;
registerRoute(
  ({ url }) => isSaved && (url.href === `${root}catalogue.json` || url.href.startsWith(`${root}stored/`)),
  new NetworkFirst({
    plugins: [{ cacheKeyWillBeUsed: async ({ request }) => request.url.split("?")[0] }],
  }),
);

self.addEventListener("activate", () => self.clients.claim());
self.addEventListener("message", ({ data, ports }) => {
  if (data === "take over") self.skipWaiting();
  else if (data === "claim") self.clients.claim();
  else ports[0]?.postMessage({ isSaved, bytes });
});
