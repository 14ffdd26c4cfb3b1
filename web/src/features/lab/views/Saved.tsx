import { useState } from "preact/hooks";
import { readRegressions, type Regression, regressions, saveRegression } from "../../../store/regressions";
import { FileButton } from "../../../ui/FileButton";
import { Icon } from "../../../ui/Icon";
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
        <button
          type="button"
          class="button"
          disabled={!current}
          onClick={() => current && saveRegression(current)}
        >
          <Icon name="plus" />
          Save
        </button>
        <button
          type="button"
          class="button"
          disabled={!current}
          onClick={() => current && downloadRegressions([current])}
        >
          <Icon name="download" />
          Download
        </button>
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
