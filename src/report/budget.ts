/** The first entries whose renderings, a line break after each, fit in `bytes`. Those after them are never rendered. */
export function fitting<T>(items: readonly T[], render: (item: T) => string, bytes: number): string[] {
  const entries: string[] = [];
  let left = bytes;
  for (const item of items) {
    const entry = render(item);
    left -= Buffer.byteLength(entry) + 1;
    if (left < 0) break;
    entries.push(entry);
  }
  return entries;
}
