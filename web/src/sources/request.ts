import { ORIGINS } from "./origins";
import { type Get, type Service, ServiceError } from "./service";

const TIMEOUT_MS = 30_000;

/** Requests to one service. Nothing says who is asking but the key, which no redirect can take elsewhere. */
export const requestsTo =
  (service: Service, key = ""): Get =>
  async (path, query) => {
    const address = new URL(path, ORIGINS[service.name]);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) address.searchParams.set(name, String(value));
    try {
      const response = await fetch(address, {
        headers: service.key?.headers(key),
        credentials: "omit",
        referrerPolicy: "no-referrer",
        redirect: "error",
        cache: "no-store",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      return { status: response.status, body: await response.json().catch(() => undefined) };
    } catch {
      throw new ServiceError(navigator.onLine ? "unreachable" : "offline", service.name);
    }
  };
