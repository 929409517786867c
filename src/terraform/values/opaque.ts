import { type MappingValue, type UnknownValue, type Value, ValueError } from "../value.ts";

// Resources and module calls are mappings whose entries are evaluated on use, and may not be all that they have.

/** Undefined if the mapping certainly has no attribute of that name. */
export function attributeOf(mapping: MappingValue, name: string): Value | undefined {
  const entry = mapping.entries.get(name);
  try {
    return entry ?? mapping.otherAttribute?.(name);
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

/** Stands for the attributes that only the provider knows, if the mapping may have such. */
export function unlistedAttributes(mapping: MappingValue): UnknownValue | undefined {
  const any = mapping.otherAttribute && attributeOf(mapping, "*");
  return any?.kind === "unknown" ? any : undefined;
}

/** Knows its keys, and computes an entry when it is asked for. */
export class LazyEntries implements ReadonlyMap<string, Value> {
  readonly #keys: ReadonlySet<string>;
  readonly #compute: (key: string) => Value;

  constructor(keys: Iterable<string>, compute: (key: string) => Value) {
    this.#keys = new Set(keys);
    this.#compute = compute;
  }

  get size(): number {
    return this.#keys.size;
  }

  has(key: string): boolean {
    return this.#keys.has(key);
  }

  get(key: string): Value | undefined {
    return this.has(key) ? this.#compute(key) : undefined;
  }

  keys(): MapIterator<string> {
    return this.#keys.keys();
  }

  *values(): MapIterator<Value> {
    for (const key of this.#keys) yield this.#compute(key);
  }

  *entries(): MapIterator<[string, Value]> {
    for (const key of this.#keys) yield [key, this.#compute(key)];
  }

  [Symbol.iterator](): MapIterator<[string, Value]> {
    return this.entries();
  }

  forEach(visit: (value: Value, key: string, map: ReadonlyMap<string, Value>) => void): void {
    for (const [key, value] of this) visit(value, key, this);
  }
}

/** Merges mappings, of which some are lazy, into one that is. Later ones win. */
export function overlay(sources: readonly MappingValue[]): MappingValue {
  const lazy = [...sources.entries()].filter(([, source]: [number, MappingValue]): boolean => !!source.otherAttribute);
  const lastListing = new Map<string, number>();
  for (const [position, source] of sources.entries()) {
    for (const key of source.entries.keys()) lastListing.set(key, position);
  }
  const attribute = (name: string): Value => {
    const listed = lastListing.get(name) ?? -1;
    for (let at = lazy.length - 1; at >= 0 && lazy[at]![0] > listed; at--) {
      const unlisted = attributeOf(lazy[at]![1], name);
      if (unlisted) return unlisted;
    }
    const entry = sources[listed]?.entries.get(name);
    if (!entry) throw new ValueError(`The object has no attribute "${name}"`);
    return entry;
  };
  return { kind: "object", entries: new LazyEntries(lastListing.keys(), attribute), otherAttribute: attribute };
}
