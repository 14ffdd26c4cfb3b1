import type { Listing } from "../../store/catalogue";

export function OriginBadge({ from }: Pick<Listing, "from">) {
  if (from === "site") return null;
  return from === "sample" ? <span class="badge">Sample</span> : <span class="badge info">Your file</span>;
}
