import { useState } from "preact/hooks";
import { readRegressions, type Regression, regressions, saveRegression } from "../../../store/regressions";
import { Button } from "../../../ui/Button";
import { FileButton } from "../../../ui/FileButton";
import { Problem } from "../../../ui/Problem";
import { downloadRegressions, RegressionList, savedRegressions } from "../../../widgets/SavedRegressions";

interface Props {
  /** The one on the page, once it is trained. */
  current?: Regression;
  onLoad: (regression: Regression) => void;
}

export function Saved({ current, onLoad }: Props) {
  const [error, setError] = useState<unknown>();

  async function open([file]: File[]) {
    setError(undefined);
    const saved = (await readRegressions(file)).map((regression) => ({
      ...regression,
      name: saveRegression(regression),
    }));
    onLoad(saved[0]);
  }

  return (
    <section class="card stack">
      <h2>Saved regressions</h2>
      <div class="pair">
        <Button icon="plus" disabled={!current} onClick={() => current && saveRegression(current)}>
          Save
        </Button>
        <Button icon="download" disabled={!current} onClick={() => current && downloadRegressions([current])}>
          Download
        </Button>
      </div>
      {savedRegressions().length ? (
        <RegressionList onLoad={onLoad} />
      ) : (
        <p class="muted small">A saved line stays in this browser, with its scaling.</p>
      )}
      <FileButton onFiles={(files) => open(files).catch(setError)}>Load a downloaded one</FileButton>
      <Problem error={error} />
      {regressions.isUnsaved.value && (
        <Problem error="This browser won't store them. Download what you want to keep." />
      )}
    </section>
  );
}
