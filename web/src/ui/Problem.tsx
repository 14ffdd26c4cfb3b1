export function Problem({ error }: { error: unknown }) {
  return (
    <p class="notice bad" role="alert">
      {error instanceof Error ? error.message : String(error)}
    </p>
  );
}
