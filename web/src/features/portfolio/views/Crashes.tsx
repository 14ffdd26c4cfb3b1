import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { doubtfulJumps } from "../../../prices/notes";
import { marketFall, type Replay, type Stretch } from "../../../risk/crashes";
import type { Figures } from "../../../risk/figures";
import { isCounted } from "../../../risk/holdings";
import { MARKET_NAME } from "../../../risk/market";
import type { Past } from "../../../risk/past";
import { formatChange, formatDay, formatPercent, plural } from "../../../ui/format";
import { Meter } from "../../../ui/Meter";
import type { Analysis } from "../analysis";
import { ByHolding } from "./ByHolding";
import { money, tailChance, signedMoney } from "./labels";
import { Method } from "./Method";
import { marketFallShare } from "./questionState";
import "./crashes.css";

/** In percent. */
const [LEAST_FALL, MOST_FALL] = [1, 80];

const monthOf = (day: number): string => formatDay(day).replace(/^\d+ /, "");

/** The holdings with a jump in that time which cleaning could not tell from a split. */
const symbolsInDoubt = ({ rows }: Analysis, { start, end }: Stretch): string =>
  rows
    .filter((row) => isCounted(row) && row.prices && doubtfulJumps(row.prices, start, end).length)
    .map(({ holding }) => holding.symbol)
    .join(", ");

interface Props {
  analysis: Analysis;
  figures: Figures;
  past: Past;
  /** The day that is forecast. */
  day: number;
}

/** The forecast's bad cases and the crashes, as bars on one scale. */
export function Crashes({ analysis, figures, past, day }: Props) {
  const { currency } = analysis;
  const { risk, crashes, positions, total, gross } = figures;
  const [opened, open] = useState<number>();
  const replays: (Replay & { name: string; about: string })[] = [
    ...crashes.map((crash) => ({ ...crash, about: `${formatDay(crash.start)} to ${formatDay(crash.end)}` })),
    {
      name: `The market falls ${formatPercent(marketFallShare.value)}`,
      about: `Each holding follows the ${MARKET_NAME}`,
      ...marketFall(past, positions, marketFallShare.value),
    },
  ];
  const widest = Math.max(
    ...risk.tails.map(({ valueAtRisk }) => valueAtRisk),
    ...replays.map(({ change }) => Math.abs(change)),
  );

  const bar = (name: ComponentChildren, about: string, change: number) => (
    <>
      <span class="name">{name}</span>
      <b>{signedMoney(change, currency, gross)}</b>
      <small>{about}</small>
      <small>{total > 0 && formatChange(change / total, 0)}</small>
      <Meter share={change / widest} isGain={change > 0} />
    </>
  );

  function replayed(at: number) {
    const { name, change, parts } = replays[at];
    const about = crashes[at]
      ? `${monthOf(crashes[at].start)} to ${monthOf(crashes[at].end)}`
      : replays[at].about;
    const standIns = at < crashes.length ? parts.filter(({ standIn }) => standIn).length : 0;
    const doubted = crashes[at] ? symbolsInDoubt(analysis, crashes[at]) : "";
    const remarks = [
      about,
      standIns && plural(standIns, "stand-in"),
      doubted && `${doubted}: split or real move?`,
    ];
    return (
      <button key={at} type="button" class="setback" aria-haspopup="dialog" onClick={() => open(at)}>
        {bar(name, remarks.filter(Boolean).join(" · "), change)}
      </button>
    );
  }

  return (
    <section class="card stack setbacks" aria-label="If it goes badly">
      <div>
        <h2>If it goes badly by {formatDay(day)}</h2>
        {risk.tails.map(({ confidence, valueAtRisk, shortfall }) => (
          <div key={confidence} class="setback">
            {bar(
              `${tailChance(confidence)}, worse than`,
              `Average loss in those cases: ${money(shortfall, currency, gross)}`,
              -valueAtRisk,
            )}
          </div>
        ))}
      </div>
      <div>
        <h2>If a crash came again</h2>
        {replays.map((_, at) => replayed(at))}
        <input
          type="range"
          aria-label="The market's fall, in percent"
          min={LEAST_FALL}
          max={MOST_FALL}
          value={Math.round(100 * marketFallShare.value)}
          onInput={({ currentTarget }) => (marketFallShare.value = currentTarget.valueAsNumber / 100)}
        />
      </div>
      <Method analysis={analysis} horizon={risk.horizon} />
      {opened !== undefined && replays[opened] && (
        <ByHolding {...replays[opened]} analysis={analysis} onClose={() => open(undefined)} />
      )}
    </section>
  );
}
