import { useState } from "preact/hooks";
import { fileOf, keep, readRegression, type Regression, regressions } from "../../lab/regressions";
import { ConfirmDelete } from "../../ui/Confirm";
import { download } from "../../ui/download";
import { FileButton } from "../../ui/FileButton";
import { Icon } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";

interface Props {
  /** The one on the page, once it is trained. */
  current?: Regression;
  onLoad: (regression: Regression) => void;
}

const saveFile = (regression: Regression) => download(`${regression.name}.json`, fileOf(regression));

export function Saved({ current, onLoad }: Props) {
  const [error, setError] = useState<unknown>();
  const [doomed, setDoomed] = useState<string>();
  const saved = [...(regressions.items.value?.values() ?? [])];

  async function open([file]: File[]) {
    setError(undefined);
    const regression = await readRegression(file);
    onLoad({ ...regression, name: keep(regression) });
  }

  return (
    <section class="card stack">
      <h2>Saved regressions</h2>
      <div class="pair">
        <button type="button" class="button" disabled={!current} onClick={() => current && keep(current)}>
          <Icon name="plus" />
          Save
        </button>
        <button type="button" class="button" disabled={!current} onClick={() => current && saveFile(current)}>
          <Icon name="download" />
          Download
        </button>
      </div>
      {saved.length ? (
        <ul class="lab-saved">
          {saved.map((regression) => (
            <li key={regression.name}>
              <button type="button" class="link" aria-label={`Load ${regression.name}`} onClick={() => onLoad(regression)}>
                {regression.name}
              </button>
              <button type="button" class="button quiet" aria-label={`Export ${regression.name}`} onClick={() => saveFile(regression)}>
                <Icon name="download" />
              </button>
              <button type="button" class="button quiet" aria-label={`Delete ${regression.name}`} onClick={() => setDoomed(regression.name)}>
                <Icon name="trash" />
              </button>
            </li>
          ))}
        </ul>
      ) : (
        <p class="muted small">A saved line stays in this browser, with its scaling.</p>
      )}
      <FileButton onFiles={(files) => open(files).catch(setError)}>Load a downloaded one</FileButton>
      {error !== undefined && <Problem error={error} />}
      {regressions.isUnsaved.value && <Problem error="This browser won't store them. Download what you want to keep." />}
      {doomed !== undefined && (
        <ConfirmDelete title={`Delete ${doomed}?`} onClose={() => setDoomed(undefined)} onDelete={() => regressions.change([], [doomed])}>
          This removes it from this browser. A file that you downloaded is not touched.
        </ConfirmDelete>
      )}
    </section>
  );
}
