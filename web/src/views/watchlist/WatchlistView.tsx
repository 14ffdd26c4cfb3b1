export default function WatchlistView() {
  return <h1>Watchlist</h1>;
}
