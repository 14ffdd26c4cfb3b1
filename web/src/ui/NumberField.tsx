import { useState } from "preact/hooks";
import { asTyped } from "./typedNumber";

interface Props {
  label: string;
  /** Undefined for an empty box, and NaN for one that can't be read. */
  value: number | undefined;
  /** Gives the number, or else NaN or a sentence that says why there is none. */
  read: (text: string) => number | string;
  onChange: (value: number | undefined) => void;
  /** Shown inside the box, after the number. */
  suffix?: string;
  placeholder?: string;
  /** The most that are shown of a number that was worked out, such as a price from −5%. */
  decimals?: number;
  /** It takes a minus or a percent sign, which an iPhone's decimal keypad lacks. */
  needsSigns?: boolean;
}

/** A box that reports each keystroke. Once it is left, it shows the number as that was read. */
export function NumberField({
  label,
  value,
  read,
  onChange,
  suffix,
  placeholder,
  decimals,
  needsSigns,
}: Props) {
  const [typed, setTyped] = useState<string>();
  const valueOf = (text: string) => (text.trim() ? Number(read(text)) : undefined);
  const isUnreadable = typed !== undefined && Number.isNaN(valueOf(typed));
  const isTypedShown = typed !== undefined && (isUnreadable ? !value : valueOf(typed) === value);
  const problem = isTypedShown && isUnreadable && read(typed);
  const rounded = value && decimals ? Number(value.toFixed(decimals)) : value;
  return (
    <>
      {" "}
      <label class="field number-field">
        <span>{label}</span>
        <input
          aria-label={label}
          aria-invalid={isTypedShown && isUnreadable}
          inputMode={needsSigns || problem ? "text" : "decimal"}
          autocomplete="off"
          placeholder={placeholder}
          value={
            isTypedShown ? typed : rounded === undefined || Number.isNaN(rounded) ? "" : asTyped(rounded)
          }
          onFocus={(event) => event.currentTarget.select()}
          onInput={({ currentTarget: { value: text } }) => (setTyped(text), onChange(valueOf(text)))}
          onBlur={() => isUnreadable || setTyped(undefined)}
        />
        {suffix && <small>{suffix}</small>}
      </label>
      {typeof problem === "string" && (
        <p class="field-problem" role="alert">
          {problem}
        </p>
      )}
    </>
  );
}
