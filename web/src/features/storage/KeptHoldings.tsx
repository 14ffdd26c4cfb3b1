import { holdings } from "../../store/holdings";
import { plural } from "../../ui/format";
import { HoldingsActions } from "../../ui/HoldingsActions";
import { href } from "../../ui/route";

/** The portfolio's card in "Your data". */
export function KeptHoldings() {
  const count = holdings.value?.length;
  return count ? (
    <section class="card row spread">
      <h2>
        <a href={href("portfolio")}>{plural(count, "holding")}</a>
      </h2>
      <HoldingsActions />
    </section>
  ) : null;
}
