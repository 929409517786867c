import { createHash } from "node:crypto";
import type { DeclaredItem, DeclaredRoot } from "../../model/declaration.ts";
import { type Identity, type Item, keyOf } from "../../model/item.ts";
import type { BlindSpot, LiveScope } from "../../model/live.ts";
import { type Pattern, withNames } from "../../model/pattern.ts";
import { replaceSecrets } from "../../model/secrets.ts";
import { concealText } from "../../model/wording.ts";
import type { Remembered } from "../../audit/history.ts";
import type { Answer, Problem } from "../survey/facts.ts";
import type { SavedState } from "../survey/state.ts";
import type { Snapshot } from "./snapshot-file.ts";

/*
 * Live IAM may hold what the configuration calls sensitive, such as an external ID. A snapshot holds a salted digest in
 * its place, which a later run that has the same value turns back into it.
 */

type Rewrite = (text: string) => string;
type RewriteItem = (item: Item) => Item;

const SEALED = /\(sensitive [\da-f]{32}\)/g;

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

function mapValues<T>(record: Readonly<Record<string, T>>, rewrite: (value: T, key: string) => T): Record<string, T> {
  return Object.fromEntries(
    Object.entries(record).map(([key, value]: [string, T]): [string, T] => [key, rewrite(value, key)]),
  );
}

function withAttributes(item: Item, rewrite: (value: string, attribute: string) => string): Item {
  return item.attributes ? { ...item, attributes: mapValues(item.attributes, rewrite) } : item;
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

/** Messages are only ever shown again, so they need not open. */
export function concealMessages(snapshot: Snapshot, names: ReadonlySet<string>): Snapshot {
  const hide = <T extends Problem>(problem: T): T => ({
    ...problem,
    reason: concealText(problem.reason, names),
    remedy: concealText(problem.remedy, names),
  });
  return {
    ...snapshot,
    facts: mapValues(snapshot.facts, (answer: Answer): Answer => (typeof answer === "string" ? answer : hide(answer))),
    states: mapValues(snapshot.states, (state: SavedState): SavedState => ({
      ...state,
      problem: state.problem && hide(state.problem),
    })),
    scopes: snapshot.scopes.map((scope: LiveScope): LiveScope => ({
      ...scope,
      caller: scope.caller && concealText(scope.caller, names),
      blindSpots: scope.blindSpots.map(hide),
    })),
  };
}

export function sealSecrets(snapshot: Snapshot, roots: readonly DeclaredRoot[]): Snapshot {
  const secrets = secretsOf(roots);
  if (!secrets) return snapshot;
  // A later run can open only the spellings that it knows.
  const sealName: Rewrite = (name: string): string =>
    seal(snapshot.salt, secrets.names.has(name) ? name : name.toLowerCase());
  const sealNames: Rewrite = (text: string): string => replaceSecrets(text, secrets.names, sealName);
  const sealAttributes: RewriteItem = (item: Item): Item => {
    const expects = secrets.holders.get(keyOf(item))?.expects;
    return withAttributes(item, (live: string, attribute: string): string => {
      const expected = expects?.attributes.get(attribute);
      if (!expected?.sensitive) return sealNames(live);
      // A document that is only spelt differently must open as an equal one.
      const isEquivalent = expected.value !== undefined && !expected.rule.compare(expected.value, live);
      return seal(snapshot.salt, isEquivalent ? expected.value : live);
    });
  };
  return rewritten(snapshot, sealNames, sealAttributes);
}

export function openSecrets(snapshot: Snapshot, roots: readonly DeclaredRoot[]): Snapshot {
  const secrets = secretsOf(roots);
  if (!secrets) return snapshot;
  const known = new Map(
    [...secrets.names, ...secrets.values].map((text: string): [string, string] => [seal(snapshot.salt, text), text]),
  );
  const open: Rewrite = (text: string): string =>
    text.replace(SEALED, (sealed: string): string => known.get(sealed) ?? sealed);
  return rewritten(snapshot, open, (item: Item): Item => withAttributes(item, open));
}
