import { href } from "../../navigation/route";

export const NotPrices = () => (
  <p class="muted">
    Is it a list of what you own? Import that in <a href={href("portfolio")}>Portfolio</a>.
  </p>
);
