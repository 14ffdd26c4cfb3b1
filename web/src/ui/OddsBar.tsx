import type { Odds } from "../forecasts/distribution";

/** A picture of figures that stand beside it. */
export function OddsBar({ odds }: { odds: Odds }) {
  return (
    <div class="odds-bar" aria-hidden="true">
      {odds.map((chance, i) => (
        <i key={i} style={{ flexGrow: chance }} />
      ))}
    </div>
  );
}
