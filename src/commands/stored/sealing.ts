import { createHash } from "node:crypto";
import type { DeclaredItem, DeclaredRoot } from "../../model/declaration.ts";
import { type Identity, type Item, keyOf } from "../../model/item.ts";
import type { BlindSpot, LiveScope } from "../../model/live.ts";
import { type Pattern, withNames } from "../../model/pattern.ts";
import type { Remembered } from "../../audit/history.ts";
import type { Snapshot } from "./snapshot-file.ts";

/*
 * Live IAM may hold what the configuration calls sensitive, such as an external ID. A snapshot holds a salted digest in
 * its place, which a later run that has the same value turns back into it.
 */

type Rewrite = (text: string) => string;
type RewriteItem = (item: Item) => Item;

function seal(salt: string, text: string): string {
  return `(sensitive ${createHash("sha256").update(salt).update(text).digest("hex").slice(0, 32)})`;
}

function rewritten(snapshot: Snapshot, rewrite: Rewrite, rewriteItem: RewriteItem): Snapshot {
  const rename = <T extends Identity | Pattern>(identity: T): T => withNames(identity, rewrite);
  const scopeOf = (scope: LiveScope): LiveScope => ({
    ...scope,
    scope: rewrite(scope.scope),
    items: scope.items.map((item: Item): Item => rename(rewriteItem(item))),
    read: scope.read.map(rename),
    blindSpots: scope.blindSpots.map((spot: BlindSpot): BlindSpot => ({ ...spot, pattern: rename(spot.pattern) })),
  });
  return {
    ...snapshot,
    scopes: snapshot.scopes.map(scopeOf),
    findings: snapshot.findings.map((entry: Remembered): Remembered => ({ ...entry, pattern: rename(entry.pattern) })),
    formerGrants: snapshot.formerGrants.map(rename),
  };
}

function withAttributes(item: Item, rewrite: (value: string, attribute: string) => string): Item {
  if (!item.attributes) return item;
  const entries = Object.entries(item.attributes).map(([name, value]: [string, string]): [string, string] => [
    name,
    rewrite(value, name),
  ]);
  return { ...item, attributes: Object.fromEntries(entries) };
}

interface Secrets {
  readonly names: ReadonlySet<string>;
  /** By key: the declared items that have a sensitive attribute. */
  readonly holders: ReadonlyMap<string, DeclaredItem>;
  readonly values: ReadonlySet<string>;
}

function secretsOf(roots: readonly DeclaredRoot[]): Secrets | undefined {
  const [names, values, holders] = [new Set<string>(), new Set<string>(), new Map<string, DeclaredItem>()];
  for (const { secrets, configured } of roots) {
    for (const secret of secrets) names.add(secret);
    for (const { items } of configured) {
      for (const item of items) {
        for (const { sensitive, value } of item.expects?.attributes.values() ?? []) {
          if (!sensitive) continue;
          holders.set(item.key, item);
          if (value !== undefined) values.add(value);
        }
      }
    }
  }
  return names.size + holders.size > 0 ? { names, holders, values } : undefined;
}

export function sealSecrets(snapshot: Snapshot, roots: readonly DeclaredRoot[]): Snapshot {
  const secrets = secretsOf(roots);
  if (!secrets) return snapshot;
  const sealName: Rewrite = (text: string): string =>
    secrets.names.has(text.toLowerCase()) ? seal(snapshot.salt, text) : text;
  const sealAttributes: RewriteItem = (item: Item): Item => {
    const expects = secrets.holders.get(keyOf(item))?.expects;
    if (!expects) return item;
    return withAttributes(item, (live: string, attribute: string): string => {
      const expected = expects.attributes.get(attribute);
      if (!expected?.sensitive) return live;
      // A document that is only spelt differently must open as an equal one.
      const isEquivalent = expected.value !== undefined && !expected.rule.compare(expected.value, live);
      return seal(snapshot.salt, isEquivalent ? expected.value : live);
    });
  };
  return rewritten(snapshot, sealName, sealAttributes);
}

export function openSecrets(snapshot: Snapshot, roots: readonly DeclaredRoot[]): Snapshot {
  const secrets = secretsOf(roots);
  if (!secrets) return snapshot;
  const known = new Map(
    [...secrets.names, ...secrets.values].map((text: string): [string, string] => [seal(snapshot.salt, text), text]),
  );
  const open: Rewrite = (text: string): string => known.get(text) ?? text;
  return rewritten(snapshot, open, (item: Item): Item => withAttributes(item, open));
}
