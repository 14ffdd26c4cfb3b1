import { useEffect, useMemo, useState } from "preact/hooks";
import type { Examples } from "../../../regression/examples";
import type { Settings } from "../../../regression/line";
import { type Progress, train } from "../training";

const FRAME_MS = 140;
/** The line nears its place in a few epochs, so the replay starts slowly and then leaps. */
const SLOW_EPOCHS = 8;

export interface Training {
  progress?: Progress;
  error?: unknown;
  isRunning: boolean;
  /** The epoch that the charts have reached. Training is often over before a first frame is drawn. */
  shownEpoch: number;
  stop(): void;
}

/** Train whenever the examples or the settings are new. */
export function useTraining(
  examples: Examples | undefined,
  settings: Settings,
  canReplay: boolean,
): Training {
  const run = useMemo(() => new AbortController(), [examples, settings]);
  const [state, setState] = useState<Partial<Training> & { run?: AbortController }>({});
  const update = (changes: Partial<Training>) =>
    setState((old) => (old.run === run ? { ...old, ...changes } : old));

  useEffect(() => {
    if (!examples) return;
    setState({ run });
    train(examples, settings, run.signal, (progress) =>
      update({ progress, isRunning: !progress.isDone }),
    ).then(
      () => update({ isRunning: false }),
      (error: unknown) => update({ error, isRunning: false }),
    );
    return () => run.abort();
  }, [run]);

  const {
    progress,
    error,
    isRunning = Boolean(examples),
    shownEpoch = 0,
  } = state.run === run ? state : ({} as Partial<Training>);
  const latest = (progress?.history.length ?? 1) - 1;
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const isBehind = canReplay && shownEpoch < latest;
  useEffect(() => {
    if (!isBehind) return;
    const timer = setInterval(() => setState(advance), FRAME_MS);
    return () => clearInterval(timer);
  }, [isBehind]);

  function advance(old: typeof state): typeof state {
    const [shown, end] = [old.shownEpoch ?? 0, (old.progress?.history.length ?? 1) - 1];
    return { ...old, shownEpoch: Math.min(end, isStill ? end : shown < SLOW_EPOCHS ? shown + 1 : 2 * shown) };
  }

  return { progress, error, isRunning, shownEpoch, stop: () => run.abort() };
}
