import type { Files } from "../files.ts";

export type JsonObject = Readonly<Record<string, unknown>>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const objectOr = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});
export const arrayOr = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
export const textOr = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Never a property that every object inherits. */
export function propertyOf(object: unknown, name: string): unknown {
  return isJsonObject(object) && Object.hasOwn(object, name) ? object[name] : undefined;
}

/** Undefined if it is not JSON. The parser's own message would quote the text, which may hold secrets. */
export function parsePlainJson(text: string): unknown {
  try {
    return JSON.parse(text.startsWith("\uFEFF") ? text.slice(1) : text);
  } catch {
    return undefined;
  }
}

/** A file that Terraform itself writes. Empty if it is absent. */
export function readWorkingFile(files: Files, path: string): string {
  return new TextDecoder().decode(files.read(path));
}
