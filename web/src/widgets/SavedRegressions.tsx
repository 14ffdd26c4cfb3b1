import { useState } from "preact/hooks";
import { deleteRegressions, fileOf, type Regression, regressions } from "../store/regressions";
import { ConfirmDelete } from "../ui/ConfirmDelete";
import { download } from "../ui/download";
import { plural } from "../ui/format";
import { ExportOrDelete } from "../ui/ExportOrDelete";

export const savedRegressions = (): Regression[] => [...(regressions.items.value?.values() ?? [])];

export function downloadRegressions(chosen: Regression[]): void {
  download(`${chosen.length > 1 ? "regressions" : chosen[0].name}.json`, fileOf(chosen));
}

/** Export and delete. With `all`, the buttons say so. */
function Actions({ chosen, all = false }: { chosen: Regression[]; all?: boolean }) {
  const [isAsking, setAsking] = useState(false);
  const names = chosen.map(({ name }) => name);
  const name = all ? "all regressions" : names[0];
  return (
    <div>
      <ExportOrDelete
        name={name}
        suffix={all ? "all" : undefined}
        onExport={() => downloadRegressions(chosen)}
        onDelete={() => setAsking(true)}
      />
      {isAsking && (
        <ConfirmDelete
          title={`Delete ${name}?`}
          onClose={() => setAsking(false)}
          onDelete={() => deleteRegressions(names)}
        >
          This removes only what is in this browser. Files that you downloaded are not touched.
        </ConfirmDelete>
      )}
    </div>
  );
}

export function RegressionList({ onLoad }: { onLoad?: (regression: Regression) => void }) {
  return (
    <ul class="entries saved-regressions">
      {savedRegressions().map((regression) => (
        <li key={regression.name}>
          {onLoad ? (
            <button
              type="button"
              class="link"
              aria-label={`Load ${regression.name}`}
              onClick={() => onLoad(regression)}
            >
              {regression.name}
            </button>
          ) : (
            <span>{regression.name}</span>
          )}
          <Actions chosen={[regression]} />
        </li>
      ))}
    </ul>
  );
}

/** The lab's part of "Your data". */
export function SavedRegressions() {
  const saved = savedRegressions();
  if (!saved.length) return null;
  return (
    <section class="card stack tight">
      <div class="row spread">
        <h2>{plural(saved.length, "saved regression")}</h2>
        <Actions chosen={saved} all />
      </div>
      <RegressionList />
    </section>
  );
}
