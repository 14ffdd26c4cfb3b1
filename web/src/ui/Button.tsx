import type { ComponentProps } from "preact";
import { Icon, type IconName } from "./Icon";

export type ButtonProps = Omit<ComponentProps<"button">, "role"> & {
  /** A link looks like one, for an action within a sentence. */
  kind?: "primary" | "quiet" | "danger" | "link";
  icon?: IconName;
};

export function Button({ kind, icon, children, ...attributes }: ButtonProps) {
  return (
    <button type="button" class={kind === "link" ? kind : `button ${kind ?? ""}`} {...attributes}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** A button that shows only an icon. `label` is what a screen reader hears. */
export function IconButton({ label, ...button }: ButtonProps & { label: string }) {
  return <Button kind="quiet" aria-label={label} {...button} />;
}
