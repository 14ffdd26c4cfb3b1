import type { ComponentProps } from "preact";

/** A box under its label. One that takes the focus selects its text, so that typing replaces it. */
export function Field({ label, ...input }: ComponentProps<"input"> & { label: string }) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        autocomplete="off"
        onFocus={(event) => input.autofocus && event.currentTarget.select()}
        {...input}
      />
    </label>
  );
}
