import { listings } from "../../store/catalogue";
import { typedEarnings } from "../../store/earnings";
import { splitChoicesFor } from "../../store/splitChoices";
import { keyOf, type Listing } from "../../store/listing";
import { TYPED_TABLES } from "../../store/notes";
import { deletePreference, preferences } from "../../store/preferences";
import { isStarred } from "../../store/stars";
import { writeUndoably } from "../../store/undo";
import { typedUnits } from "../../store/units";
import { typedYield } from "../../store/yields";
import { IconButton } from "../../ui/Button";
import { formatQuantity, plural } from "../../ui/format";

function notesLine(listing: Listing) {
  const [dates, jumps] = [typedEarnings(listing) ?? [], Object.keys(splitChoicesFor(listing) ?? {})];
  const notes = [
    isStarred(listing) && "a star",
    dates.length && plural(dates.length, "earnings date"),
    jumps.length && `your reading of ${plural(jumps.length, "jump")}`,
    typedYield(listing) !== undefined && "a dividend yield",
    typedUnits(listing) && "its currency or lot",
  ].filter(Boolean);
  if (!notes.length) return [];
  const name = `your notes on ${listing.symbol}`;
  const changes = TYPED_TABLES.map((table) => ({ table, key: keyOf(listing) }));
  return (
    <li key={keyOf(listing)}>
      <span>
        {listing.symbol}: {notes.join(", ")}
      </span>
      <IconButton
        icon="trash"
        label={`Delete ${name}`}
        onClick={() => writeUndoably(`Deleted ${name}`, changes)}
      />
    </li>
  );
}

/** The small things that are kept: figures such as an account's size, stars and typed dates. */
export function TypedNotes() {
  const lines = [
    ...[...(preferences.value ?? [])].map(([name, figure]) => (
      <li key={name}>
        <span>
          Your {name.trim()}: {formatQuantity(figure)}
        </span>
        <IconButton icon="trash" label={`Delete your ${name}`} onClick={() => deletePreference(name)} />
      </li>
    )),
    ...listings.value.flatMap(notesLine),
  ];
  return lines.length ? (
    <section class="card stack tight" aria-label="What you typed and starred">
      <h2>What you typed and starred</h2>
      <ul class="entries">{lines}</ul>
    </section>
  ) : null;
}
