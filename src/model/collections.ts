export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export type Group<T> = [T, ...T[]];

/** Groups and their members keep the order in which they first appear. */
export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, Group<V>> {
  const groups = new Map<K, Group<V>>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

export function distinct<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

/** By code unit, so that output is the same in every locale. */
export function compareText(one: string, other: string): number {
  return one < other ? -1 : Number(one > other);
}
