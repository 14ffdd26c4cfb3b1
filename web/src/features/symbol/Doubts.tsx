import type { Listing } from "../../store/catalogue";
import { choose, isJump, isSplit } from "../../store/jumps";
import type { Repair } from "../../prices/prices";
import { plural } from "../../ui/format";
import { Segmented } from "../../ui/Segmented";
import type { Subject } from "./subject";

const IN_SIGHT = 2;

/** Where cleaning could not tell a split from a real move: what it took each for, and a switch. */
function Jumps({ listing, doubts }: { listing: Listing; doubts: Repair[] }) {
  const line = (repair: Repair) => (
    <div key={repair.date} class="row spread">
      <p>{repair.message}</p>
      <Segmented
        label={`The move on ${repair.date}`}
        options={[
          [true, "A split"],
          [false, "A real move"],
        ]}
        value={isSplit(repair)}
        onChange={(split) => void choose(listing, repair.date, split)}
      />
    </div>
  );
  return (
    <div class="notice warn stack tight doubts">
      <strong>A split, or a real move?</strong>
      {doubts.slice(0, IN_SIGHT).map(line)}
      {doubts.length > IN_SIGHT && (
        <details>
          <summary>{plural(doubts.length - IN_SIGHT, "earlier move")}</summary>
          <div class="stack tight">{doubts.slice(IN_SIGHT).map(line)}</div>
        </details>
      )}
    </div>
  );
}

/** The repairs that bear on the forecast, and so stand above it. */
export function Doubts({ listing, prices }: Subject) {
  const doubts = prices.repairs.filter(({ doubtful }) => doubtful).reverse();
  return (
    <>
      {doubts.map(
        (repair) =>
          !isJump(repair) && (
            <p key={repair.message} class="notice warn">
              {repair.message}
            </p>
          ),
      )}
      {doubts.some(isJump) && <Jumps listing={listing} doubts={doubts.filter(isJump)} />}
    </>
  );
}
