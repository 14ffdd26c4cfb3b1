import { type Connection, type Send, type Service, ServiceError } from "./service";

const TIMEOUT_MS = 60_000;

/** Requests to one service. Nothing says who is asking but the key, which no redirect can take elsewhere. */
export const sendTo =
  (service: Service, address: string, key = ""): Send =>
  (path, options) =>
    fetch(new URL(path, address), {
      headers: service.key?.headers(key),
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...options,
      credentials: "omit",
      referrerPolicy: "no-referrer",
      redirect: service.key ? "error" : "follow",
      cache: "no-store",
    }).catch(() => {
      throw new ServiceError(navigator.onLine ? "unreachable" : "offline", service.name);
    });

export const requestsWith = (send: Send): Pick<Connection, "send" | "get"> => ({
  send,
  async get(path, query) {
    const given = Object.entries(query).filter(([, value]) => value !== undefined) as string[][];
    const response = await send(given.length ? `${path}?${new URLSearchParams(given)}` : path);
    return { status: response.status, body: await response.json().catch(() => undefined) };
  },
});
