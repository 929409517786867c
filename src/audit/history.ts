import type { Finding, Kind } from "../model/finding.ts";
import { type GrantIdentity, isGrant, type Item, keyOf } from "../model/item.ts";
import type { BlindSpot, LiveScope } from "../model/live.ts";
import { overlap, type Pattern, PatternIndex, patternKey, patternOf } from "../model/pattern.ts";
import type { Audit } from "./audit.ts";
import type { Estate } from "./estate.ts";
import type { Traced } from "./traced.ts";

/** A finding as a snapshot keeps it. */
export type Remembered = Traced;

/** What an earlier run knew. */
export interface Earlier {
  readonly scopes: readonly LiveScope[];
  readonly findings: readonly Remembered[];
  readonly formerGrants: readonly GrantIdentity[];
}

/** Every grant that these runs saw live, or knew to have been. */
export function grantsOnceHeld(runs: readonly Earlier[]): ReadonlyMap<string, GrantIdentity> {
  const held = new Map<string, GrantIdentity>();
  for (const { scopes, formerGrants } of runs) {
    for (const grant of formerGrants) held.set(keyOf(grant), grant);
    for (const { items } of scopes) for (const item of items) if (isGrant(item)) held.set(keyOf(item), item);
  }
  return held;
}

/** Those that a later run may still need as evidence of removal. */
export function formerGrants(
  estate: Estate,
  held: ReadonlyMap<string, GrantIdentity>,
  findings: readonly Traced[],
): readonly GrantIdentity[] {
  const former: GrantIdentity[] = [];
  for (const [key, grant] of held) {
    if (
      estate.live.has(key) ||
      !(estate.declared.has(key) || estate.mightBeDeclared(grant) || estate.readFailed(grant))
    )
      continue;
    const { type, scope, holderType, holder, target, condition } = grant;
    former.push({ type, scope, holderType, holder, held: grant.held, target, condition });
  }
  const stripped = new Set(
    findings.flatMap(({ finding, pattern }: Traced): string | [] =>
      finding.kind === "stripped" ? patternKey(pattern) : [],
    ),
  );
  if (stripped.size === 0) return former;
  for (const [key, [first]] of estate.declared) {
    const { identity } = first!;
    if (isGrant(identity) && !held.has(key) && stripped.has(patternKey(patternOf(identity)))) former.push(identity);
  }
  return former;
}

/** Marks each finding new or open. One that has changed since, or has become certain, is new again. */
export function withStatus(
  findings: readonly Traced[],
  earlier: readonly Remembered[],
  now: string,
): readonly Traced[] {
  const before = new Map(earlier.map((entry: Remembered): [string, Remembered] => [entry.finding.id, entry]));
  return findings.map((current: Traced): Traced => {
    const known = before.get(current.finding.id);
    const isOpen = known?.pin === current.pin && (known.finding.certain || !current.finding.certain);
    const firstSeen = (isOpen && known.finding.firstSeen) || now;
    return { ...current, finding: { ...current.finding, status: isOpen ? "open" : "new", firstSeen } };
  });
}

/** These rest on state or on an attribute, so a blind spot on either may be why they are gone. */
const RESTS_ON_DETAIL: ReadonlySet<Kind> = new Set([
  "changed",
  "will-strip",
  "will-destroy",
  "index-shift",
  "conflict",
  "invalid",
]);
const ABOUT_A_PATTERN: ReadonlySet<Kind> = new Set(["conflict", "index-shift", "invalid"]);

export interface Departed {
  readonly resolved: readonly Finding[];
  /** This run could not tell, so they are kept for the next. */
  readonly carried: readonly Remembered[];
}

/** What became of the earlier findings that this run does not have. */
export function departed(
  estate: Estate,
  { findings, undeclared }: Audit,
  earlier: readonly Remembered[],
  blindSpots: readonly BlindSpot[],
  isSelected: (entry: Remembered) => boolean,
): Departed {
  const current = new Set(findings.map(({ finding }: Traced): string => finding.id));
  const gone = earlier.filter(({ finding }: Remembered): boolean => !current.has(finding.id));
  if (gone.length === 0) return { resolved: [], carried: [] };

  const spots = new PatternIndex<BlindSpot>();
  for (const spot of blindSpots) spots.add(spot.pattern, spot);
  const isHidden = (kind: Kind, pattern: Pattern): boolean =>
    ABOUT_A_PATTERN.has(kind)
      ? blindSpots.some((spot: BlindSpot): boolean => overlap(spot.pattern, pattern))
      : spots
          .matching(pattern)
          .some(({ attribute }: BlindSpot): boolean => attribute === undefined || RESTS_ON_DETAIL.has(kind));
  const stillThere = new Set(undeclared.outOfScope.map((item: Item): string => patternKey(patternOf(item))));

  const resolved: Finding[] = [];
  const carried: Remembered[] = [];
  for (const entry of gone) {
    const { finding, pattern } = entry;
    const isUndeclared = finding.kind === "unmanaged" || finding.kind === "stale";
    if (!isSelected(entry) || isHidden(finding.kind, pattern)) carried.push(entry);
    // What is merely no longer looked at is not resolved.
    else if (!isUndeclared || (estate.isRead(pattern) && !stillThere.has(patternKey(pattern)))) resolved.push(finding);
  }
  return { resolved, carried };
}
