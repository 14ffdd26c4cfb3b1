/** A bar beside a figure, filled to `share` of its length. */
export function Meter({ share, isGain }: { share: number; isGain?: boolean }) {
  return (
    <span class="meter">
      <i class={isGain ? "gain" : undefined} style={{ width: `${100 * Math.abs(share) || 0}%` }} />
    </span>
  );
}
