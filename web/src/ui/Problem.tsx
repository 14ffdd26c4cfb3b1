/** Shows an error's message, if there is an error. */
export function Problem({ error }: { error: unknown }) {
  return error === undefined ? null : (
    <p class="notice bad" role="alert">
      {error instanceof Error ? error.message : String(error)}
    </p>
  );
}
