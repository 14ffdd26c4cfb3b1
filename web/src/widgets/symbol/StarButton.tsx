import type { ListingId } from "../../store/listing";
import { isStarred, setStar } from "../../store/stars";
import { Icon } from "../../ui/Icon";

export function StarButton({ listing, onChange }: { listing: ListingId; onChange?: () => void }) {
  const isOn = isStarred(listing);
  return (
    <button
      type="button"
      class="button quiet star"
      aria-label={`Star ${listing.symbol}`}
      aria-pressed={isOn}
      title="The site opens on a starred symbol, and tells you what has happened to it"
      onClick={() => (onChange?.(), setStar(listing, !isOn))}
    >
      <Icon name="star" />
    </button>
  );
}
