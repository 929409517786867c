import * as v from "valibot";
import { Document, isSeq } from "yaml";
import type { Accepted } from "../../audit/suppress.ts";
import { IamDriftError } from "../../model/error.ts";
import { SEVERITIES } from "../../model/finding.ts";
import { Day, settings, Text } from "./shapes.ts";
import { parseYamlFile } from "./yaml-file.ts";

const FORMAT_VERSION = 1;
const LIMIT_BYTES = 16 * 2 ** 20;
/** As many as can be read back. */
const MAX_ENTRIES = 20_000;

const BaselineSchema = settings({
  formatVersion: v.literal(FORMAT_VERSION, `must be ${FORMAT_VERSION}. If a newer iam-drift wrote this file, upgrade`),
  accepted: v.nullish(
    v.array(
      settings({
        id: Text,
        pin: Text,
        severity: v.picklist(SEVERITIES),
        finding: v.optional(v.string()),
        reason: Text,
        expires: v.optional(Day),
      }),
    ),
    [],
  ),
});

export function parseBaseline(path: string, text: string): readonly Accepted[] {
  return parseYamlFile(path, text, BaselineSchema, LIMIT_BYTES).data.accepted;
}

/** Adds entries, each in place of any with its ID. Other entries, and comments, stay. */
export function extendBaseline(path: string, text: string | undefined, added: readonly Accepted[]): string {
  const { document, data } =
    text === undefined
      ? { document: newDocument(), data: { accepted: [] } }
      : parseYamlFile(path, text, BaselineSchema, LIMIT_BYTES);
  const replaced = new Set(added.map(({ id }: Accepted): string => id));
  const existing = document.get("accepted");
  const list = isSeq(existing) ? existing : document.createNode([]);
  list.flow = false;
  list.items = list.items.filter((_entry: unknown, at: number): boolean => !replaced.has(data.accepted[at]!.id));
  if (list.items.length + added.length > MAX_ENTRIES) {
    throw new IamDriftError(
      "usage",
      `A baseline holds at most ${MAX_ENTRIES} findings.`,
      "Accept fewer: narrow --unmanaged, or use `ignore` in the config file.",
    );
  }
  for (const entry of added) list.add(document.createNode(entry));
  document.set("accepted", list);
  return document.toString({ lineWidth: 0 });
}

function newDocument(): Document {
  const document = new Document({ formatVersion: FORMAT_VERSION });
  document.commentBefore =
    " Findings that iam-drift accepts while they stay as they are. Delete an entry to see it again.";
  return document;
}
