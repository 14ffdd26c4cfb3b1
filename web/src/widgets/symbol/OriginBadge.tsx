import type { Listing } from "../../store/catalogue";
import { feedOf } from "../../store/services";

export function OriginBadge({
  id = "",
  from,
  ownRows,
  isWideOnly,
}: Partial<Listing> & { isWideOnly?: boolean }) {
  if (from === "sample") return <span class="badge">Sample</span>;
  if (from === "site" && !ownRows) return null;
  const source = feedOf({ id })?.service;
  return (
    <span class={isWideOnly ? "badge info wide-only" : "badge info"}>
      {ownRows ? `With ${source ?? "your"} rows` : (source ?? "Your file")}
    </span>
  );
}
