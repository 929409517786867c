/** The value at a path of properties in something of unknown shape, such as a library's error. */
export function property(value: unknown, ...path: readonly string[]): unknown {
  let found = value;
  for (const name of path) found = typeof found === "object" && found !== null ? Reflect.get(found, name) : undefined;
  return found;
}

/** A code is one word. Anything else might be a server's own text, which is never shown. */
export function asCode(value: unknown): string | undefined {
  return typeof value === "string" && /^[\w.]{1,64}$/.test(value) ? value : undefined;
}

/** The system's code for an error, such as ENOENT, also where a library has wrapped it. */
export function systemCode(error: unknown): string | undefined {
  return asCode(property(error, "code")) ?? asCode(property(error, "cause", "code"));
}
