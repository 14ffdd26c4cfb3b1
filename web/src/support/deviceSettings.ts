/** Where this device's own settings are kept. Reading `localStorage` throws where site data is blocked. */
export function deviceSettings(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}
