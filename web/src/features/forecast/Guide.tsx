const TERMS = {
  "The middle": "As likely to be too high as too low. It is no target: the range is the forecast.",
  "The 80% range": "The price should close inside it 8 times in 10, above it once, and below it once.",
  "The fan": "The 50%, 80% and 90% ranges for each day. It widens because later days are less sure.",
  "A random walk":
    "The simple guess that a model must beat: the price stays put, give or take the past year's moves.",
};

export function Guide() {
  return (
    <details class="card guide">
      <summary>How to read a forecast</summary>
      <dl class="stack tight">
        {Object.entries(TERMS).map(([term, meaning]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
