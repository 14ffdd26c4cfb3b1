import { useState } from "preact/hooks";
import type { Model } from "../../engine/engine";
import { seriesFromFile } from "../../importing/series";
import { FileButton } from "../../ui/FileButton";
import { Problem } from "../../ui/Problem";
import { giveExtras } from "./fromDisk";

/** A bundle names its extra series and doesn't carry them, so each is asked for in turn. */
export function Extras({ model }: { model: Model }) {
  const [error, setError] = useState<unknown>();
  const name = model.card.extras[model.extras.length];

  function read([file]: File[]) {
    setError(undefined);
    seriesFromFile(name, file).then((series) => giveExtras(model, [...model.extras, series]), setError);
  }

  return (
    <>
      <div class="notice warn row spread">
        <p>To forecast, this model also needs the series {name}.</p>
        <FileButton onFiles={read}>Choose its file</FileButton>
      </div>
      {error !== undefined && <Problem error={error} />}
    </>
  );
}
