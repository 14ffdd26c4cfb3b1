import { useState } from "preact/hooks";
import { asTyped } from "./typedNumber";

interface Props {
  label: string;
  /** Undefined for an empty box, and NaN for one that can't be read. */
  value: number | undefined;
  read: (text: string) => number;
  onChange: (value: number | undefined) => void;
  /** Shown inside the box, after the number. */
  suffix?: string;
  placeholder?: string;
}

/** A box that reports each keystroke. Once it is left, it shows the number as that was read. */
export function NumberField({ label, value, read, onChange, suffix, placeholder }: Props) {
  const [typed, setTyped] = useState<string>();
  const valueOf = (text: string) => (text.trim() ? read(text) : undefined);
  const isUnreadable = typed !== undefined && Number.isNaN(valueOf(typed));
  const isTypedShown = typed !== undefined && (isUnreadable ? !value : valueOf(typed) === value);
  return (
    <label class="field number-field">
      <span>{label}</span>
      <input
        aria-label={label}
        aria-invalid={isTypedShown && isUnreadable}
        inputMode="decimal"
        autocomplete="off"
        placeholder={placeholder}
        value={isTypedShown ? typed : value === undefined || Number.isNaN(value) ? "" : asTyped(value)}
        onFocus={(event) => event.currentTarget.select()}
        onInput={({ currentTarget: { value: text } }) => (setTyped(text), onChange(valueOf(text)))}
        onBlur={() => isUnreadable || setTyped(undefined)}
      />
      {suffix && <small>{suffix}</small>}
    </label>
  );
}
