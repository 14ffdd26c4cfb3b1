import { deleteRegressions, fileOf, type Regression, regressions } from "../store/regressions";
import { Button } from "../ui/Button";
import { download } from "../ui/download";
import { plural } from "../ui/format";
import { ExportOrDelete } from "../ui/ExportOrDelete";

export const savedRegressions = (): Regression[] => [...(regressions.items.value?.values() ?? [])];

export function downloadRegressions(chosen: Regression[]): void {
  download(`${chosen.length > 1 ? "regressions" : chosen[0].name}.json`, fileOf(chosen));
}

/** Export and delete. With `all`, the buttons say so. */
function Actions({ chosen, all = false }: { chosen: Regression[]; all?: boolean }) {
  return (
    <div>
      <ExportOrDelete
        name={all ? "all regressions" : chosen[0].name}
        suffix={all ? "all" : undefined}
        onExport={() => downloadRegressions(chosen)}
        onDelete={() => deleteRegressions(chosen.map(({ name }) => name))}
      />
    </div>
  );
}

export function RegressionList({ onLoad }: { onLoad?: (regression: Regression) => void }) {
  return (
    <ul class="entries saved-regressions">
      {savedRegressions().map((regression) => (
        <li key={regression.name}>
          {onLoad ? (
            <Button kind="link" aria-label={`Load ${regression.name}`} onClick={() => onLoad(regression)}>
              {regression.name}
            </Button>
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
