import { findListing, listings, loadPrices, paramsOf } from "../../store/catalogue";
import type { Model } from "../../engine/engine";
import { trackRecord } from "../../engine/trackRecord";
import type { HorizonScores, Scorecard } from "../../judge/scorecard";
import { Figures } from "../../ui/figures/Figures";
import { route, setParams } from "../../navigation/route";
import { selected } from "../../navigation/selection";
import { dayOf, formatDay, formatPercent, plural } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { Segmented } from "../../ui/Segmented";
import { useAsync } from "../../ui/useAsync";
import { Baselines } from "../../widgets/record/Baselines";
import { About } from "./About";
import { scorecardOf } from "../../engine/cardScores";
import { figuresOf } from "./figures";
import { Select } from "../../ui/Select";

const SOURCES = { site: "", sample: " (sample)", file: " (your file)" };

interface Props {
  model: Model;
  title: string;
  /** The one that it was trained for, if it forecasts no other. */
  symbol: string | null;
}

function basisOf({ from, to }: Scorecard, { forecasts, range }: HorizonScores, how: string): string {
  const period = [from, to].map((date) => formatDay(dayOf(date ?? ""))).join(" to ");
  const held = range ? ` The 80% ranges held ${formatPercent(range.coverage[80])} of the time.` : "";
  return `${plural(forecasts, "forecast")} from ${period}, on days that it never saw, ${how}.${held}`;
}

/** Scores come from the card if it has any. The user can have the model replayed on any prices instead. */
export function ModelCard({ model, title, symbol }: Props) {
  const { params } = route.value;
  const usable = listings.value.filter((listing) => (symbol ?? listing.symbol) === listing.symbol);
  const asked = params.symbol ? findListing(params.symbol, params.from) : undefined;
  const unseen = usable.filter(({ last }) => last > (model.card.cutoff ?? ""));
  const likeliest = unseen.find((each) => each === selected.value) ?? unseen.at(0) ?? usable.at(0);
  const listing = usable.find((each) => each === asked) ?? likeliest;
  const claimed = scorecardOf(model.card);
  const canRun = model.extras.length === model.card.extras.length;
  const replayOn = canRun && (asked || !claimed) ? listing : undefined;
  const replay = useAsync(
    (signal) => replayOn && loadPrices(replayOn).then((prices) => trackRecord(model, prices, signal)),
    [model, replayOn],
  );
  const scorecard = replayOn ? replay.value?.scorecard : claimed;
  const isBusy = Boolean(replayOn && !replay.value && !replay.error);
  const horizons = scorecard?.horizons ?? [];
  const scores = horizons.find(({ horizon }) => horizon === Number(params.days)) ?? horizons.at(0);
  const options = usable.map(({ symbol, from }, at) => [at, symbol + SOURCES[from]] as const);

  function scoreOn(index: number) {
    setParams(index < 0 ? { symbol: undefined, from: undefined } : paramsOf(usable[index]));
  }

  return (
    <>
      <div class="model-top">
        <div class="stack">
          <About model={model} title={title} listing={listing} />
          <section class="card page-head model-scores" aria-label="Scores" aria-busy={isBusy}>
            <div class="stack tight" role="status">
              <h2>Forecast accuracy</h2>
              {replay.error !== undefined ? (
                <Problem error={replay.error} />
              ) : (
                <p class="muted small">
                  {scorecard && scores
                    ? basisOf(
                        scorecard,
                        scores,
                        replayOn ? "replayed on this device" : "as its maker reports them",
                      )
                    : isBusy
                      ? "Replaying it on this device…"
                      : "No scores yet. They need prices from after its cutoff."}
                </p>
              )}
            </div>
            <div class="row fields">
              <Select
                label="Scored on"
                disabled={!canRun}
                options={claimed ? [[-1, "Its maker's test"], ...options] : options}
                value={replayOn ? usable.indexOf(replayOn) : -1}
                onChange={(at) => scoreOn(Number(at))}
              />
              {horizons.length > 1 && (
                <Segmented
                  label="Trading days ahead"
                  options={horizons.map(({ horizon }) => [horizon, plural(horizon, "day")])}
                  value={scores?.horizon}
                  onChange={(days) => setParams({ days }, { replace: true })}
                />
              )}
            </div>
          </section>
        </div>
        {scores && <Baselines scores={scores} />}
      </div>
      <Figures label="Charts of the model" figures={figuresOf(model.card, scores)} />
    </>
  );
}
