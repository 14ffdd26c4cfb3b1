/** The one way to a service: only with the host's and the visitor's yes, and within its rate. */
import { signal } from "@preact/signals";
import { msUntilTurn, recentOf } from "../sources/rateLimit";
import { requestsWith, sendTo } from "../sources/request";
import { type Connection, type Send, type Service, ServiceError } from "../sources/service";
import { collection } from "../store/collection";
import { readEntry } from "../store/database";
import { hasAgreed, keyFor, serviceAddress } from "../store/services";

/** When each service was last asked, by any tab. Secret only to keep it out of backups. */
const requests = collection<number[]>("requests", Array.isArray, { isSecret: true });

/** A service for each request of this tab that is waiting for its turn. */
export const waitingFor = signal<Service[]>([]);

/** Run `work` while no other tab runs work of this name. Plain HTTP has no such locks. */
export const exclusively = async <T>(name: string, work: () => Promise<T>): Promise<T> =>
  navigator.locks ? navigator.locks.request(`tickercast ${name}`, work) : work();

const timesOf = async ({ name }: Service) =>
  (await readEntry<number[]>(requests.table, name, Array.isArray)) ?? [];

/** Take a turn and give 0, or give the milliseconds until there may be one. */
const takeTurn = (service: Service): Promise<number> =>
  exclusively(service.name, async () => {
    const [times, now] = [await timesOf(service), Date.now()];
    const wait = msUntilTurn(times, service.requestsPerMinute, now);
    if (!wait) await requests.change([[service.name, [...recentOf(times, now), now]]]);
    return wait;
  });

async function waitForTurn(service: Service): Promise<void> {
  for (let wait; (wait = await takeTurn(service));) {
    waitingFor.value = [...waitingFor.value, service];
    await new Promise((passed) => setTimeout(passed, wait));
    waitingFor.value = waitingFor.value.toSpliced(waitingFor.value.indexOf(service), 1);
  }
}

export interface FetchOptions {
  /** It is one of many, so no request is spent on rows from decades ago. */
  isOneOfMany?: boolean;
  /** Stops it before its next request. */
  signal?: AbortSignal;
}

export function connectTo(service: Service, { isOneOfMany, signal }: FetchOptions): Connection {
  function allowedAddress(): string {
    signal?.throwIfAborted();
    const address = serviceAddress(service.name);
    if (!address || !hasAgreed(service.name)) throw new ServiceError("consent", service.name);
    if (!navigator.onLine) throw new ServiceError("offline", service.name);
    return address;
  }
  const send: Send = async (path, options) => {
    allowedAddress();
    await waitForTurn(service);
    // The yes may have been withdrawn meanwhile.
    return sendTo(service, allowedAddress(), keyFor(service.name))(path, options);
  };
  return {
    ...requestsWith(send),
    mayPage: async () =>
      !isOneOfMany && !msUntilTurn(await timesOf(service), service.requestsPerMinute, Date.now()),
  };
}
