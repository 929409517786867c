import { basename, dirname, join } from "node:path";
import type { Revision } from "../../adopt/declare/adopt.ts";
import { decodeSource } from "../../hcl/decode.ts";
import { type Addition, appended, edited } from "../../hcl/edit.ts";
import { type FileToWrite, writeAtomically } from "../../io/write.ts";
import { groupBy } from "../../model/collections.ts";
import { IamDriftError } from "../../model/error.ts";
import type { Files } from "../../terraform/files.ts";

/** The new text of files, by path, each with the text that it was made from. An absent file is empty. */
export type Changes = ReadonlyMap<string, { readonly before: string; readonly after: string }>;

type Entry = NonNullable<ReturnType<Files["list"]>>[number];

function textAt(files: Files, path: string): string {
  const bytes = files.read(path);
  return bytes ? decodeSource(path, bytes).text : "";
}

/** `name.tofu` hides `name.tf`, so where there is one, it is the file to add to. */
export function withBlocks(
  changes: Changes,
  files: Files,
  directory: string,
  name: string,
  blocks: readonly string[],
): Changes {
  if (blocks.length === 0) return changes;
  const path = join(directory, `${name}.${files.read(join(directory, `${name}.tofu`)) ? "tofu" : "tf"}`);
  const before = changes.get(path)?.before ?? textAt(files, path);
  const after = appended(changes.get(path)?.after ?? before, `${blocks.join("\n\n")}\n`);
  return new Map(changes).set(path, { before, after });
}

export function withRevision(
  changes: Changes,
  files: Files,
  directory: string,
  { additions, blocks }: Revision,
): Changes {
  const revised = new Map(changes);
  for (const [path, group] of groupBy(additions, ({ into }: Addition): string => into.file.path)) {
    const { file } = group[0]!.into;
    revised.set(path, { before: changes.get(path)?.before ?? file.text, after: edited(file, group) });
  }
  return withBlocks(revised, files, directory, "adopted", blocks);
}

/** The files as they would be. */
export function overlay(files: Files, changes: Changes): Files {
  const texts = new Map(
    [...changes.keys()].map((path: string): [string, string] => [files.absolute(path), changes.get(path)!.after]),
  );
  return {
    ...files,
    read(path: string): Uint8Array | undefined {
      const text = texts.get(files.absolute(path));
      return text === undefined ? files.read(path) : Buffer.from(text);
    },
    list(directory: string): readonly Entry[] | undefined {
      const entries = files.list(directory);
      const isNew = (path: string): boolean =>
        dirname(path) === files.absolute(directory) &&
        !entries?.some(({ name }: Entry): boolean => name === basename(path));
      return entries?.concat(
        [...texts.keys()].filter(isNew).map((path: string): Entry => ({ name: basename(path), isDirectory: false })),
      );
    },
  };
}

/** Writes all or nothing, in the order given. A byte-order mark stays. */
export function save(files: Files, changes: Changes): readonly string[] {
  const written = [...changes.keys()].map((path: string): FileToWrite => {
    const { before, after } = changes.get(path)!;
    if (textAt(files, path) !== before)
      throw new IamDriftError("file", `${path} changed during the run.`, "Nothing was written. Run it again.");
    const hasMark = Buffer.from("\uFEFF").equals(files.read(path)?.subarray(0, 3) ?? new Uint8Array());
    return { path: files.absolute(path), text: (hasMark ? "\uFEFF" : "") + after };
  });
  writeAtomically(written);
  return [...changes.keys()];
}
