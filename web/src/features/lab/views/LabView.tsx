import { signal } from "@preact/signals";
import { useMemo, useRef, useState } from "preact/hooks";
import { findListing, paramsOf } from "../../../store/catalogue";
import type { Prices } from "../../../prices/prices";
import type { Figure } from "../../../ui/figures/figure";
import { Figures } from "../../../ui/figures/Figures";
import {
  type Column,
  COLUMNS,
  type Examples,
  examplesOf,
  hasColumn,
  type Input,
  INPUTS,
  latestOf,
  type Specification,
} from "../../../regression/examples";
import { scoresOf } from "../../../regression/line";
import { listingOf, type Regression } from "../../../store/regressions";
import { DEFAULTS } from "../training";
import { href, type Params, route } from "../../../navigation/route";
import { setSymbolParams } from "../../../navigation/selection";
import { importState } from "../../../importing/status";
import type { SymbolContext } from "../../../widgets/symbol/context";
import { SymbolPage } from "../../../widgets/symbol/SymbolPage";
import { BACKEND_NAMES, isoDate, plural } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { figuresOf } from "./figures";
import { Errors, Explanation, TryIt } from "./Results";
import { Saved } from "./Saved";
import { Setup } from "./Setup";
import { type Training, useTraining } from "./useTraining";
import { formulaText, titleOf } from "./formatting";
import "./lab.css";

/** A saved regression is shown in place of a trained one while the address has its specification and its prices. */
const opened = signal<{ regression: Regression; on: string } | undefined>(undefined);

importState.subscribe(({ stage }) => stage === "reading" && (opened.value = undefined));

const addressOf = ({ target, inputs, split }: Specification): Params => ({
  target,
  inputs: inputs.join(),
  split,
});

function specOf(prices: Prices): Specification {
  const { params } = route.value;
  const target = COLUMNS.includes(params.target as Column) ? (params.target as Column) : "close";
  const usual = target === "close" && hasColumn(prices, "open") ? "open" : `${target}-1`;
  const asked = [...new Set((params.inputs ?? usual).split(","))] as Input[];
  const inputs = asked.filter((input) => INPUTS.includes(input) && input !== target);
  return { target, inputs, split: params.split === "shuffled" ? "shuffled" : "time" };
}

function attempt(prices: Prices, spec: Specification): { examples?: Examples; problem?: unknown } {
  try {
    return { examples: examplesOf(prices, spec) };
  } catch (problem) {
    return { problem };
  }
}

function Status({ training: { progress, isRunning }, epochs }: { training: Training; epochs: number }) {
  if (!progress) return <>{isRunning ? "Starting…" : "Not trained."}</>;
  const done = progress.history.length - 1;
  const state = isRunning ? "Training:" : done < epochs ? "Stopped after" : "Trained for";
  return <>{`${state} ${plural(done, "epoch")} on ${BACKEND_NAMES[progress.backend]}.`}</>;
}

function NoOpens({ prices }: { prices: Prices }) {
  const sample = findListing("^GSPC", "sample");
  if (hasColumn(prices, "open")) return null;
  return (
    <p class="notice">
      These prices have no opens. For close on open, open a file that has them
      {sample ? (
        <>
          , or try <a href={href("lab", paramsOf(sample))}>the S&P 500 sample</a>.
        </>
      ) : (
        "."
      )}
    </p>
  );
}

function Lab({ listing, prices }: SymbolContext) {
  const spec = specOf(prices);
  const asked = JSON.stringify(addressOf(spec));
  const regression = opened.value?.on === listing.id ? opened.value.regression : undefined;
  const loaded = regression && JSON.stringify(addressOf(regression)) === asked ? regression : undefined;
  const { examples, problem } = useMemo(() => attempt(prices, spec), [prices, asked]);
  const [settings, setSettings] = useState(DEFAULTS);
  const [canDraw, setCanDraw] = useState(false);
  const training = useTraining(loaded ? undefined : examples, settings, canDraw);
  const { progress, isRunning, shownEpoch } = training;

  const line = useMemo(
    () =>
      loaded ??
      (progress && {
        scaling: progress.scaling,
        weights: progress.history[progress.history.length - 1].weights,
      }),
    [loaded, progress],
  );
  // A rate of exactly 1 swings to and fro, so its loss never grows.
  const overshoots = progress && (progress.hasRunAway || settings.rate >= 1);
  const settled = isRunning || overshoots ? undefined : line;
  const scores = useMemo(
    () => settled && examples && scoresOf(settled, examples.train, examples.test),
    [settled, examples],
  );
  const current: Regression | undefined =
    loaded ??
    (settled &&
      examples &&
      progress && {
        name: `${prices.symbol}, ${titleOf(spec)}`,
        symbol: listing.symbol,
        from: listing.from,
        securityId: listing.id,
        cutoff: isoDate(latestOf(examples.train).day),
        settings: { rate: settings.rate, epochs: progress.history.length - 1 },
        ...spec,
        ...settled,
      });

  // The last charts stay while the next training starts, so that the page doesn't jump.
  const figures = useRef<Figure[]>([]);
  if (line && examples)
    figures.current = figuresOf(spec, examples, line, progress?.history.slice(0, shownEpoch + 1));

  function load(regression: Regression) {
    const on = listingOf(regression) ?? listing;
    opened.value = { regression, on: on.id };
    setSymbolParams({ ...paramsOf(on), ...addressOf(regression) });
    scrollTo(0, 0);
  }

  const start =
    (examples && latestOf(examples.test).inputs) ?? loaded?.scaling.inputs.map(({ mean }) => mean);
  return (
    <div class="lab">
      <section class="card stack lab-result" aria-label="Result">
        <div>
          <h2>Regression lab{spec.inputs.length > 0 && `: ${titleOf(spec)}`}</h2>
          <p class="muted small" role="status" aria-busy={isRunning} data-trained-on={progress?.backend}>
            {loaded ? (
              `Loaded “${loaded.name}”, which learned from ${loaded.symbol} up to ${loaded.cutoff}.`
            ) : (
              <Status training={training} epochs={settings.epochs} />
            )}
          </p>
        </div>
        <NoOpens prices={prices} />
        <Problem error={problem ?? training.error} />
        {overshoots && (
          <Problem
            error={`A rate of ${settings.rate} overshoots, so the line never settles. Use one under 1.`}
          />
        )}
        {loaded?.split === "time" && examples && isoDate(examples.test[0].day) <= loaded.cutoff && (
          <p class="notice warn">
            It learned from days as late as some of these test days, so this is no fair test.
          </p>
        )}
        <Errors spec={spec} scores={scores} />
        <pre>{line ? formulaText(spec, line) : `${spec.target} = …`}</pre>
      </section>
      <div class="stack lab-side">
        <Setup
          prices={prices}
          spec={spec}
          onAsk={(next) => ((opened.value = undefined), setSymbolParams(addressOf(next), { replace: true }))}
          onTrain={(next) => ((opened.value = undefined), setSettings(next))}
          onStop={isRunning ? training.stop : undefined}
        />
        {settled && start && <TryIt key={prices} spec={spec} line={settled} start={start} />}
        <Saved current={current} onLoad={load} />
      </div>
      <div class="stack lab-charts" hidden={!examples}>
        <Figures
          label="Charts of the regression"
          figures={figures.current}
          onReady={() => setCanDraw(true)}
        />
        {settled && scores && <Explanation spec={spec} line={settled} scores={scores} />}
      </div>
    </div>
  );
}

export default function LabView() {
  return <SymbolPage work={async () => undefined}>{(context) => <Lab {...context} />}</SymbolPage>;
}
