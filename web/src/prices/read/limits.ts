/** How large a file may be, packed or unpacked. */
export const MOST_BYTES = 100 * 1024 ** 2;
export const LIMIT = "100 MB";
