/** Whether a file is one of the site's own backups, which any reader of tables should pass on. */
export const isBackup = async (file: File): Promise<boolean> =>
  /^\s*\{\s*"tickercastBackup"/.test(await file.slice(0, 100).text());
