import type { Claim, Configured, Declaration, DeclaredItem, DeclaredRoot, Recorded } from "../model/declaration.ts";
import { patternOfSpec } from "../model/declare.ts";
import { type GrantIdentity, isGrant, type Item, keyOf, type ObjectIdentity } from "../model/item.ts";
import type { BlindSpot } from "../model/live.ts";
import { overlap, type Pattern, PatternIndex, patternKey, patternOf } from "../model/pattern.ts";
import type { ClaimGroup } from "./claims.ts";
import { type AttributeDifference, differencesOf, forcesReplacement } from "./differences.ts";
import type { Estate } from "./estate.ts";

export type Cause =
  /** A claim does not list it. */
  | { readonly kind: "unlisted"; readonly claims: readonly Claim[]; readonly certain: boolean }
  /** The instance that state holds it under is gone, or now declares something else. */
  | { readonly kind: "deleted" | "redeclared" | "tainted"; readonly by: Declaration }
  | { readonly kind: "replaced"; readonly by: Declaration; readonly attributes: readonly string[] }
  /** It goes with an object, or with a claim, that is destroyed. */
  | { readonly kind: "swept"; readonly by: Declaration; readonly object?: Item };

export interface Loss {
  readonly item: Item;
  readonly cause: Cause;
  /** The user deleted its last declaration. */
  readonly deliberate: boolean;
}

/** What the next apply, or the one after it, takes away from what is live. */
export interface NextApply {
  readonly losses: ReadonlyMap<string, Loss>;
  /** From a live object's key to the declaration that renames it, and likewise for the grants that follow it. */
  readonly renames: ReadonlyMap<string, DeclaredItem>;
}

interface Simulation {
  readonly estate: Estate;
  readonly causes: Map<string, Cause>;
  readonly renames: Map<string, DeclaredItem>;
  readonly sweeps: PatternIndex<Cause & { readonly kind: "swept" }>;
}

export function objectOf({ items: [first] }: Declaration): DeclaredItem | undefined {
  return first && !isGrant(first.identity) ? first : undefined;
}

/** Whether everything that it names is known. */
export function isSettled({ blindSpots, invalid }: Declaration): boolean {
  return invalid.length === 0 && blindSpots.every(({ attribute }: BlindSpot): boolean => attribute !== undefined);
}

function destroy({ estate, causes, sweeps }: Simulation, declared: DeclaredItem, cause: Cause): void {
  const object = estate.live.get(declared.key);
  if (!object) return;
  const { by } = declared;
  causes.set(declared.key, cause);
  for (const spec of by.takesWithIt) sweeps.add(patternOfSpec(by.type.cloud, spec), { kind: "swept", by, object });
}

function replaceIfForced(simulation: Simulation, declaration: Configured): void {
  const declared = objectOf(declaration);
  const live = declared && simulation.estate.live.get(declared.key);
  if (!live) return;
  const forcing = differencesOf(declared, live).filter(forcesReplacement);
  const attributes = forcing.map(({ attribute }: AttributeDifference): string => attribute);
  if (attributes.length > 0) destroy(simulation, declared, { kind: "replaced", by: declaration, attributes });
}

/** `current` is undefined when the instance is no longer declared. */
function applyOver(simulation: Simulation, recorded: Recorded, current: Configured | undefined): void {
  const cause: Cause = current ? { kind: "redeclared", by: current } : { kind: "deleted", by: recorded };
  const [before, after] = [objectOf(recorded), current && objectOf(current)];
  if (before && current && !after) return;
  if (before && before.key !== after?.key) {
    const renames = after?.by.renamesInPlace && before.identity.scope === after.identity.scope;
    if (renames) simulation.renames.set(before.key, after);
    else destroy(simulation, before, cause);
  } else if (before && current) {
    if (recorded.resource.tainted) destroy(simulation, before, { kind: "tainted", by: current });
    else replaceIfForced(simulation, current);
  }
  if (before || current?.frozen) return;

  const kept = new Set(current?.items.map(({ key }: DeclaredItem): string => key));
  const mayStay = (pattern: Pattern): boolean =>
    current?.blindSpots.some((spot: BlindSpot): boolean => !spot.attribute && overlap(spot.pattern, pattern)) ?? false;
  for (const { key, identity, lingers } of recorded.items) {
    if (!lingers && !kept.has(key) && !mayStay(patternOf(identity))) simulation.causes.set(key, cause);
  }
  for (const { pattern, clearsOnDestroy } of recorded.claims) {
    const stays = current?.claims.some((claim: Claim): boolean => patternKey(claim.pattern) === patternKey(pattern));
    if (clearsOnDestroy && !stays && !mayStay(pattern)) simulation.sweeps.add(pattern, { kind: "swept", by: recorded });
  }
}

function applyRoot(simulation: Simulation, root: DeclaredRoot): void {
  const byAddress = new Map<string, Configured>();
  for (const declaration of root.configured) {
    byAddress.set(declaration.address, declaration);
    if (declaration.standing === "imported") replaceIfForced(simulation, declaration);
  }
  for (const recorded of root.recorded ?? []) {
    const current = byAddress.get(recorded.address);
    if (recorded.resource.fate === "destroyed") applyOver(simulation, recorded, undefined);
    else if (current?.invalid.length === 0) applyOver(simulation, recorded, current);
  }
}

/**
 * A replaced object's grants come back if it declares them itself, or if what does is created after it. One that is
 * declared at another address is not replaced: its creation races its destruction, and may fail.
 */
function isRecreated(estate: Estate, key: string, { by, object }: Cause & { readonly kind: "swept" }): boolean {
  const isOwn = (item: DeclaredItem): boolean => item.by.address === by.address && item.by.root === by.root;
  const restores = (item: DeclaredItem): boolean =>
    isOwn(item) || ("standing" in item.by && item.by.standing === "new");
  const isReplaced = object === undefined || (estate.declared.get(keyOf(object))?.some(isOwn) ?? false);
  return isReplaced && (estate.declared.get(key)?.some(object ? restores : isOwn) ?? false);
}

/** The grant once its user and its group have their new names. A name that is taken is a shift, and carries nothing. */
function afterRenames({ estate, renames }: Simulation, grant: GrantIdentity): GrantIdentity {
  if (renames.size === 0) return grant;
  const newName = (party: ObjectIdentity | undefined): string | undefined => {
    const declared = party && renames.get(keyOf(party));
    return declared && !isGrant(declared.identity) && !estate.live.has(declared.key)
      ? declared.identity.name
      : undefined;
  };
  const rules = estate.rulesFor(grant);
  const [holder, held] = [newName(rules.holderOf(grant)), newName(rules.hostsOf(grant)[0])];
  return (holder ?? held) ? { ...grant, holder: holder ?? grant.holder, held: held ?? grant.held } : grant;
}

function causeOfGrant(simulation: Simulation, key: string, grant: GrantIdentity): Cause | undefined {
  const { estate, causes, sweeps, renames } = simulation;
  const renamed = afterRenames(simulation, grant);
  const newKey = renamed === grant ? key : keyOf(renamed);
  const groups = estate.claims.on(renamed);
  const claims = groups.flatMap((group: ClaimGroup): readonly Claim[] =>
    group.excludes(newKey) ? group.excluders(newKey) : [],
  );
  if (claims.length > 0) return { kind: "unlisted", claims, certain: true };
  const successor = renamed === grant ? undefined : estate.declared.get(newKey)?.[0];
  if (successor) return void renames.set(key, successor);
  const direct =
    causes.get(key) ??
    sweeps.matching(grant).find((sweep: Cause & { kind: "swept" }): boolean => !isRecreated(estate, key, sweep));
  const possible = groups.find((group: ClaimGroup): boolean => group.mayExclude(newKey));
  return direct ?? (possible && { kind: "unlisted", claims: possible.excluders(newKey), certain: false });
}

function isDeliberate(estate: Estate, key: string, item: Item, cause: Cause): boolean {
  const wasDeclared = ({ mayBeOutsider }: DeclaredItem): boolean => !mayBeOutsider || cause.kind === "deleted";
  const mayBeWanted =
    cause.kind === "unlisted" ? !cause.certain : cause.kind === "swept" && estate.mightBeDeclared(item);
  return !estate.declared.has(key) && !mayBeWanted && (estate.recorded.get(key)?.some(wasDeclared) ?? false);
}

export function nextApply(estate: Estate): NextApply {
  const simulation: Simulation = { estate, causes: new Map(), renames: new Map(), sweeps: new PatternIndex() };
  for (const root of estate.roots) applyRoot(simulation, root);
  const losses = new Map<string, Loss>();
  for (const [key, item] of estate.live) {
    const cause = isGrant(item) ? causeOfGrant(simulation, key, item) : simulation.causes.get(key);
    if (cause) losses.set(key, { item, cause, deliberate: isDeliberate(estate, key, item, cause) });
  }
  return { losses, renames: simulation.renames };
}
