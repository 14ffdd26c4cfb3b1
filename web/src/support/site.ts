/** A file of this site, or an error that says why it can't be had. */
export async function fetchFile(path: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The site can't be reached, and this part of it isn't saved on this device yet.");
  });
  if (response.ok) return response;
  const isExplained = response.headers.get("Content-Type") === "application/json";
  throw new Error(
    isExplained
      ? ((await response.json()) as { error: string }).error
      : `The site has no ${path} (${response.status}). It may have been updated: reload the page.`,
  );
}

/** Put a question to `tickercast serve`. Only where `catalogue.live`. */
export async function askServer<Answer>(path: string, question: object): Promise<Answer> {
  const headers = { "Content-Type": "application/json" };
  const response = await fetchFile(path, { method: "POST", headers, body: JSON.stringify(question) });
  const answer = (await response.json()) as Answer & { error?: string };
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** Share one load among all who ask for a key, and keep the latest `limit`. A failure is tried again. */
export function cachedLoads<T>(limit: number): (key: string, load: () => Promise<T>) => Promise<T> {
  const loads = new Map<string, Promise<T>>();
  return (key, load) => {
    const result = loads.get(key) ?? load();
    loads.delete(key);
    loads.set(key, result);
    result.catch(() => loads.delete(key));
    if (loads.size > limit) loads.delete([...loads.keys()][0]);
    return result;
  };
}
