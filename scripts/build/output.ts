import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Text by relative path. */
export type Files = ReadonlyMap<string, string>;

/** Each file appears whole, and chunks before the entries that import them, so a build never breaks a running CLI. */
export function writeFiles(folder: string, files: Files): void {
  const isChunk = (name: string): number => Number(name.startsWith("chunks"));
  for (const [name, text] of [...files].sort(([a], [b]) => isChunk(b) - isChunk(a))) {
    const path = resolve(folder, name);
    const temporary = `${path}.${process.pid}.tmp`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(temporary, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    renameSync(temporary, path);
  }
}

/** Removes the chunks and declarations that no build has written for `graceMs`, and that are not among `current`. */
export function removeStale(folder: string, current: Files, graceMs: number): void {
  const kept = new Set([...current.keys()].map((name) => resolve(folder, name)));
  for (const part of ["chunks", "types"].map((name) => resolve(folder, name))) {
    mkdirSync(part, { recursive: true });
    for (const path of readdirSync(part, { recursive: true, encoding: "utf8" }).map((name) => join(part, name))) {
      if (kept.has(path) || !/(-[A-Z\d]{8}\.js|\.d\.ts)$/.test(path)) continue;
      const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (written <= Date.now() - graceMs) rmSync(path, { force: true });
    }
  }
}
