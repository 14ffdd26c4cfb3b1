import { countBelow } from "../history";
import { changeAt, MAIN_LEVEL, type Risk } from "../risk";
import { formatNumber } from "../../../ui/format";
import { signedMoney } from "./words";
import "./outcomes.css";

const BARS = 44;
/** The share of the draws that is too far out to draw, on each side. */
const CUT = 0.003;

/** A histogram of the change in the total. One bar ends just at the value at risk. */
export function Outcomes({ risk, currency }: { risk: Risk; currency: string }) {
  const [least, edge, low, high, most] = [CUT, 1 - MAIN_LEVEL / 100, 0.1, 0.9, 1 - CUT].map((chance) =>
    changeAt(risk, chance),
  );
  const step = (most - least) / BARS;
  if (!(step > 0)) return null;
  const worst = Math.ceil((edge - least) / step);
  const start = edge - worst * step;
  const below = Array.from({ length: BARS + 1 }, (_, bar) => countBelow(risk.changes, start + bar * step));
  const counts = below.slice(1).map((count, bar) => count - below[bar]);
  const tallest = Math.max(...counts);
  const place = (change: number) => (100 * (change - start)) / (BARS * step);
  const kindOf = (bar: number, middle = start + (bar + 0.5) * step) =>
    bar < worst ? "worst" : middle > low && middle < high ? "likely" : "";
  const [from, to] = [low, high].map((change) => signedMoney(change, currency, Math.max(most, -least) * 10));
  return (
    <figure class="outcomes">
      <div
        class="bars"
        role="img"
        aria-label={`The change in the total is from ${from} to ${to} in 80% of the draws.`}
      >
        {counts.map((count, bar) => (
          <i key={bar} class={kindOf(bar)} style={{ height: `${(100 * count) / tallest}%` }} />
        ))}
        <span class="edge" style={{ width: `${place(edge)}%` }}>
          Worst {100 - MAIN_LEVEL}%
        </span>
      </div>
      <div class="axis" aria-hidden="true">
        <span class="band" style={{ marginLeft: `${place(low)}%`, width: `${place(high) - place(low)}%` }}>
          <b>{from}</b> <b>{to}</b>
        </span>
      </div>
      <figcaption class="muted small">
        The gain or loss in {formatNumber(risk.changes.length)} possible futures. The taller a bar, the
        likelier; 80% fall between the two marks.
      </figcaption>
    </figure>
  );
}
