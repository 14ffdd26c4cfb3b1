const TERMS = {
  "Likely range": "The price should close inside it 8 times in 10, above it once, and below it once.",
  "Expected move":
    "The size of the move up or down, as option traders quote it. The price ends within it about 7 times in 10.",
  "Touching a price":
    "Trading at it on any day before the date. That is often twice as likely as closing beyond it, and it is what sets off a stop.",
  "The fan":
    "Where the price may be on each day. It widens because later days are less sure, and faster on big days.",
  Dividends:
    "The forecast is of the quoted price, which drops by each dividend on its ex-dividend day. A holder is paid that drop.",
  "The price now":
    "If the price has moved since the last close, tap it at the top of the page and type the new one.",
  "What it can't know": "The model sees past prices and earnings dates, and nothing of the news.",
};

export function Guide() {
  return (
    <dl class="stack tight terms">
      {Object.entries(TERMS).map(([term, meaning]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
