import { type Remote, wrap } from "comlink";

/** Make calls to a worker that starts on the first. If it doesn't load they fail, and the next tries again. */
export function inWorker<T>(start: () => Worker): <R>(call: (worker: Remote<T>) => Promise<R>) => Promise<R> {
  let started: { worker: Remote<T>; broken: Promise<never> } | undefined;
  return (call) => {
    if (!started) {
      const thread = start();
      const broken = new Promise<never>((_, reject) =>
        thread.addEventListener("error", () => {
          started = undefined;
          reject(new Error("This part of the site didn't load. Reload the page."));
        }),
      );
      started = { worker: wrap<T>(thread), broken };
    }
    return Promise.race([call(started.worker), started.broken]);
  };
}
