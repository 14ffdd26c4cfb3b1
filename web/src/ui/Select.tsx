interface Props {
  label: string;
  options: (readonly [value: string | number, text: string])[];
  value?: string | number;
  onChange?: (value: string) => unknown;
  /** In a form, which is read when it is submitted. */
  name?: string;
  required?: boolean;
  disabled?: boolean;
  class?: string;
}

/** A drop-down list under its label. */
export function Select({ label, options, onChange, class: kind = "", ...state }: Props) {
  return (
    <label class={`field ${kind}`}>
      <span>{label}</span>
      <select aria-label={label} {...state} onChange={(event) => onChange?.(event.currentTarget.value)}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
