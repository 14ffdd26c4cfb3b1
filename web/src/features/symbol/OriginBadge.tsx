import type { Listing } from "../../store/catalogue";
import { feedOf } from "../../store/services";

export function OriginBadge({ symbol = "", from }: Pick<Listing, "from"> & { symbol?: string }) {
  if (from === "site") return null;
  if (from === "sample") return <span class="badge">Sample</span>;
  return <span class="badge info">{feedOf({ symbol, from })?.service ?? "Your file"}</span>;
}
