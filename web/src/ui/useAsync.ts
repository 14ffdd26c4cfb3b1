import { useLayoutEffect, useMemo, useState } from "preact/hooks";

export interface Async<T> {
  /** The result for the present inputs, and never for earlier ones. */
  value?: T;
  error?: unknown;
  /** The latest result for any inputs, to keep on screen while the next is on its way. */
  latest?: T;
}

/** Run `work` whenever `inputs` change. Its signal is aborted once its result is no longer wanted. */
export function useAsync<T>(
  work: (signal: AbortSignal) => Promise<T> | undefined,
  inputs: unknown[],
): Async<T> {
  const run = useMemo(() => new AbortController(), inputs);
  const [result, setResult] = useState<Async<T> & { run?: AbortController }>({});
  useLayoutEffect(() => {
    work(run.signal)?.then(
      (value) => run.signal.aborted || setResult({ run, value, latest: value }),
      (error: unknown) => run.signal.aborted || setResult({ run, error }),
    );
    return () => run.abort();
  }, [run]);
  return result.run === run ? result : { latest: result.latest };
}
