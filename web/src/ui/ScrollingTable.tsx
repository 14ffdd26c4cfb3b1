import type { ComponentChildren } from "preact";

interface Props {
  label: string;
  class?: string;
  /** The table's head and body. */
  children: ComponentChildren;
}

/** A table that scrolls where it doesn't fit, by keyboard too. */
export function ScrollingTable({ label, class: kind = "", children }: Props) {
  return (
    <div class={`table-scroll ${kind}`} tabIndex={0} role="region" aria-label={label}>
      <table>{children}</table>
    </div>
  );
}
