import { damaged, hasNewer, write } from "../store/database";
import { Button } from "../ui/Button";

/** Says so when something that this browser keeps cannot be shown. */
export function Unreadable() {
  return (
    <>
      {hasNewer.value && (
        <p class="notice warn" role="status">
          Some of your data was saved by a newer version of this site. It is kept, and will show once the site
          is updated.
        </p>
      )}
      {damaged.value.length > 0 && (
        <p class="notice warn row spread" role="status">
          Some of your data in this browser is damaged. Import or enter what is missing again.
          <Button onClick={() => void write(damaged.value)}>Discard what is damaged</Button>
        </p>
      )}
    </>
  );
}
