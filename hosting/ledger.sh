#!/bin/sh
# Keeps $TICKERCAST_HOME/ledger.db, and nothing else of that folder, on the branch `ledger`.
#
# Each run adds a commit and none is ever replaced, so the branch shows when each forecast was made. The
# ledger holds forecasts as returns, and no prices.
set -eu

ledger="$TICKERCAST_HOME/ledger.db"
restored=refs/tickercast/ledger

restore() {
  mkdir -p "$TICKERCAST_HOME"
  # A remote that cannot be asked stops the run here, so a lost connection never starts a new ledger.
  branch=$(git ls-remote origin refs/heads/ledger)
  if [ -n "$branch" ]; then
    git fetch --quiet --depth 1 origin "+refs/heads/ledger:$restored"
    git show "$restored:ledger.db" >"$ledger"
  fi
}

save() {
  [ -f "$ledger" ] || return 0
  tree=$(printf '100644 blob %s\tledger.db\n' "$(git hash-object -w "$ledger")" | git mktree)
  if parent=$(git rev-parse --quiet --verify "$restored"); then
    [ "$tree" != "$(git rev-parse "$parent^{tree}")" ] || return 0
    set -- -p "$parent"
  fi
  commit=$(git -c user.name="github-actions[bot]" -c user.email="github-actions[bot]@users.noreply.github.com" \
    commit-tree "$@" -m "Record the forecasts of $(date -u +%F)" "$tree")
  git push --quiet origin "$commit:refs/heads/ledger"
}

case "${1:-}" in
restore) restore ;;
save) save ;;
*) echo "Usage: $0 restore|save" >&2 && exit 2 ;;
esac
