import type { Listing } from "../../store/catalogue";
import { feedOf } from "../../store/services";

export function OriginBadge({ id = "", from, ownRows }: Partial<Listing>) {
  if (from === "sample") return <span class="badge">Sample</span>;
  if (from === "site" && !ownRows) return null;
  const source = feedOf({ id })?.service;
  return (
    <span class="badge info">{ownRows ? `With ${source ?? "your"} rows` : (source ?? "Your file")}</span>
  );
}
