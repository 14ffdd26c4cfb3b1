/** An option chain from Yahoo, through the backend. Only where `catalogue.live`. */
import type { Chain } from "../prices/chain";
import { readChains } from "../prices/read/chains";
import { askServer } from "../support/site";

/** Fetch every expiry of a symbol that the backend has stored. */
export async function fetchChain(symbol: string): Promise<Chain[]> {
  const { csv } = await askServer<{ csv: string }>("api/chains", { symbol });
  return readChains(new File([csv], "Yahoo's chain"));
}
