import { useState } from "preact/hooks";
import { Problem } from "./Problem";

type Fields = Record<string, string>;

/** A submit handler that passes on the form's fields, and what `save` last threw. */
export function useForm(save: (fields: Fields, form: HTMLFormElement) => void) {
  const [error, setError] = useState<unknown>();
  function onSubmit(event: Event) {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    try {
      save(Object.fromEntries(new FormData(form)) as Fields, form);
      setError(undefined);
    } catch (thrown) {
      setError(thrown);
    }
  }
  return { onSubmit, problem: <Problem error={error} /> };
}
