/** An option chain from Yahoo, through the backend. Only where `catalogue.live`. */
import type { Chain } from "../prices/chain";
import { readChains } from "../prices/read/chains";
import { fetchFile } from "../support/site";

/** Fetch every expiry of a symbol that the backend has stored. */
export async function fetchChain(symbol: string): Promise<Chain[]> {
  const response = await fetchFile("api/chains", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ symbol }),
  });
  const { csv, error } = (await response.json()) as { csv?: string; error?: string };
  if (!csv) throw new Error(error);
  return readChains(new File([csv], "Yahoo's chain"));
}
