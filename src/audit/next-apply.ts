import type { Claim, Configured, Declaration, DeclaredItem, DeclaredRoot, Recorded } from "../model/declaration.ts";
import { patternOfSpec } from "../model/declare.ts";
import { isGrant, type Item } from "../model/item.ts";
import type { BlindSpot } from "../model/live.ts";
import { PatternIndex, patternKey } from "../model/pattern.ts";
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
  /** From a live object's key to the declaration that renames it. */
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
  for (const { key, lingers } of recorded.items) if (!lingers && !kept.has(key)) simulation.causes.set(key, cause);
  for (const { pattern, clearsOnDestroy } of recorded.claims) {
    const stays = current?.claims.some((claim: Claim): boolean => patternKey(claim.pattern) === patternKey(pattern));
    if (clearsOnDestroy && !stays) simulation.sweeps.add(pattern, { kind: "swept", by: recorded });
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
    else if (current && isSettled(current)) applyOver(simulation, recorded, current);
  }
}

/** A replaced object's grants come back if it declares them itself, or if what does is created after it. */
function isRecreated(estate: Estate, key: string, { by, object }: Cause & { readonly kind: "swept" }): boolean {
  const isNew = (declaration: Declaration): boolean => "standing" in declaration && declaration.standing === "new";
  const restores = (item: DeclaredItem): boolean => item.by.address === by.address || isNew(item.by);
  return (
    object !== undefined &&
    estate.declared.has(objectOf(by)!.key) &&
    (estate.declared.get(key)?.some(restores) ?? false)
  );
}

function causeOfGrant({ estate, causes, sweeps }: Simulation, key: string, grant: Item): Cause | undefined {
  const groups = estate.claims.on(grant);
  const certain = groups.find((group: ClaimGroup): boolean => group.excludes(key));
  if (certain) return { kind: "unlisted", claims: certain.excluders(key), certain: true };
  const direct =
    causes.get(key) ??
    sweeps.matching(grant).find((sweep: Cause & { kind: "swept" }): boolean => !isRecreated(estate, key, sweep));
  const possible = groups.find((group: ClaimGroup): boolean => group.mayExclude(key));
  return direct ?? (possible && { kind: "unlisted", claims: possible.excluders(key), certain: false });
}

function isDeliberate(estate: Estate, key: string, cause: Cause): boolean {
  const wasDeclared = (item: DeclaredItem): boolean => !item.mayBeOutsider || cause.kind === "deleted";
  return !estate.declared.has(key) && (estate.recorded.get(key)?.some(wasDeclared) ?? false);
}

export function nextApply(estate: Estate): NextApply {
  const simulation: Simulation = { estate, causes: new Map(), renames: new Map(), sweeps: new PatternIndex() };
  for (const root of estate.roots) applyRoot(simulation, root);
  const losses = new Map<string, Loss>();
  for (const [key, item] of estate.live) {
    const cause = isGrant(item) ? causeOfGrant(simulation, key, item) : simulation.causes.get(key);
    if (cause) losses.set(key, { item, cause, deliberate: isDeliberate(estate, key, cause) });
  }
  return { losses, renames: simulation.renames };
}
