import type { Listing } from "../../store/catalogue";
import { setSplitChoice, isJump, isSplit } from "../../store/splitChoices";
import { notesOnPrices } from "../../prices/notes";
import type { Repair } from "../../prices/prices";
import { plural } from "../../ui/format";
import { Segmented } from "../../ui/Segmented";
import type { SymbolContext } from "./context";

const IN_SIGHT = 2;

const hasSwitch = (repair: Repair): boolean => repair.doubtful && isJump(repair);

/** The jumps that cleaning could not tell from splits: what it took each for, and a switch. */
function Jumps({ listing, jumps }: { listing: Listing; jumps: Repair[] }) {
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
        onChange={(split) => void setSplitChoice(listing, repair.date, split)}
      />
    </div>
  );
  return (
    <div class="notice warn stack tight doubts">
      <strong>A split, or a real move?</strong>
      {jumps.slice(0, IN_SIGHT).map(line)}
      {jumps.length > IN_SIGHT && (
        <details>
          <summary>{plural(jumps.length - IN_SIGHT, "earlier move")}</summary>
          <div class="stack tight">{jumps.slice(IN_SIGHT).map(line)}</div>
        </details>
      )}
    </div>
  );
}

/** The repairs that bear on the forecast, and so stand above it. */
export function DataWarnings({ listing, prices }: SymbolContext) {
  const notes = notesOnPrices(prices).filter((note) => !hasSwitch(note));
  const jumps = prices.repairs.filter(hasSwitch).reverse();
  return (
    <>
      {notes.length > 0 && (
        <div class="notice warn stack tight">
          {notes.map(({ message }) => (
            <p key={message}>{message}</p>
          ))}
        </div>
      )}
      {jumps.length > 0 && <Jumps listing={listing} jumps={jumps} />}
    </>
  );
}
