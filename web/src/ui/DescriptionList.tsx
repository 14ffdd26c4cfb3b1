import type { ComponentChildren } from "preact";

interface Props {
  class: string;
  /** Each is a term and what is said of it, such as a figure and a remark. */
  items: ComponentChildren[][];
  /** A screen reader announces each change. */
  isLive?: boolean;
}

export function DescriptionList({ class: kind, items, isLive }: Props) {
  return (
    <dl class={kind} aria-live={isLive ? "polite" : undefined}>
      {items.map(([term, ...details], row) => (
        <div key={row}>
          <dt>{term}</dt>
          {details.map((detail, at) => (
            <dd key={at}>{detail}</dd>
          ))}
        </div>
      ))}
    </dl>
  );
}
