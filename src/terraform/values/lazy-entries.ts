import type { Value } from "../value.ts";

/** The entries of a resource or a module call. Reading one evaluates no other. */
export class LazyEntries implements ReadonlyMap<string, Value> {
  private readonly names: ReadonlySet<string> | ReadonlyMap<string, unknown>;
  private readonly read: (name: string) => Value;

  constructor(names: ReadonlySet<string> | ReadonlyMap<string, unknown>, read: (name: string) => Value) {
    this.names = names;
    this.read = read;
  }

  get size(): number {
    return this.names.size;
  }

  has(name: string): boolean {
    return this.names.has(name);
  }

  get(name: string): Value | undefined {
    return this.names.has(name) ? this.read(name) : undefined;
  }

  keys(): MapIterator<string> {
    return this.names.keys();
  }

  *values(): MapIterator<Value> {
    for (const name of this.keys()) yield this.read(name);
  }

  *entries(): MapIterator<[string, Value]> {
    for (const name of this.keys()) yield [name, this.read(name)];
  }

  [Symbol.iterator](): MapIterator<[string, Value]> {
    return this.entries();
  }

  forEach(visit: (value: Value, name: string, map: ReadonlyMap<string, Value>) => void): void {
    for (const name of this.keys()) visit(this.read(name), name, this);
  }
}
