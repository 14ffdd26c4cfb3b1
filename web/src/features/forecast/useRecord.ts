import { trackRecord } from "../../engine/trackRecord";
import { type HorizonScores, recordHorizons, type Scorecard } from "../../judge/scorecard";
import type { SymbolContext } from "../../widgets/symbol/context";
import { scoredHorizon, scoresAt } from "../../widgets/record/verdict";
import { useAsync } from "../../ui/useAsync";

/** The chart is drawn first, and someone who flicks through symbols starts no long job. */
const PAUSE_MS = 200;

/** The track record at the scored horizon that is nearest to the one shown. */
export interface RecordState {
  horizon: number;
  isReady: boolean;
  scorecard?: Scorecard;
  scores?: HorizonScores;
  error?: unknown;
}

export function useRecord({ prices, model }: SymbolContext, days: number): RecordState {
  const { value: record, error } = useAsync(
    async (signal) => {
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
      signal.throwIfAborted();
      return trackRecord(model, prices, signal);
    },
    [prices, model],
  );
  const horizon = scoredHorizon(days, recordHorizons(model.card));
  const scorecard = record?.scorecard;
  return {
    horizon,
    isReady: Boolean(record),
    scorecard,
    scores: scorecard && scoresAt(scorecard, horizon),
    error,
  };
}
