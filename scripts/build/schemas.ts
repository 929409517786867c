import type { Files } from "./output.ts";

/** The JSON Schemas that ship in the package, by file name. */
const SCHEMAS: Readonly<Record<string, object>> = {};

export function schemas(): Files {
  return new Map(Object.entries(SCHEMAS).map(([name, schema]) => [name, `${JSON.stringify(schema, null, 2)}\n`]));
}
