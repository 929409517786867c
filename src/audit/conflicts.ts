import { append, distinct } from "../model/collections.ts";
import type { Claim, Declaration, DeclaredItem, ExpectedAttribute } from "../model/declaration.ts";
import { isGrant } from "../model/item.ts";
import { claimLabel, conceal, itemLabel, someOf } from "../model/wording.ts";
import { withoutKeys } from "./addresses.ts";
import type { ClaimGroup } from "./claims.ts";
import type { Estate } from "./estate.ts";
import { rivalRemedy } from "./losses.ts";
import type { Draft } from "./traced.ts";

const declarationOf = ({ by }: Claim | DeclaredItem): Declaration => by;

/** `2 instances of a.b`, or `a.b and c.d`, with their roots where those differ. */
function namesOf(declarations: readonly Declaration[]): string {
  const spansRoots = declarations.some(({ root }: Declaration): boolean => root !== declarations[0]!.root);
  const named = (name: string, { root }: Declaration): string => (spansRoots ? `${name} in ${root}` : name);
  const blocks = distinct(declarations.map((each: Declaration): string => named(withoutKeys(each.address), each)));
  if (blocks.length === 1) return `${declarations.length} instances of ${blocks[0]}`;
  return blocks.length === 2 ? blocks.join(" and ") : someOf(blocks);
}

/** A rival that joins makes it a new finding. */
const rosterOf = (declarations: readonly Declaration[]): readonly string[] =>
  declarations.map(({ address }: Declaration): string => address).sort();

function claimConflict(estate: Estate, group: ClaimGroup, victims: readonly Declaration[]): Draft {
  const owners = group.claims.map(declarationOf);
  const by = distinct([...owners, ...victims]);
  const owned = claimLabel(conceal(group.pattern, estate.secrets));
  const common = {
    about: group.pattern,
    kind: "conflict",
    by,
    pinned: rosterOf(by),
    remedy: rivalRemedy(group.claims),
  } as const;
  if (victims.length === 0) {
    return {
      ...common,
      severity: "info",
      apply: "leaves",
      message: `${namesOf(by)} each own ${owned}; they agree for now`,
    };
  }
  const message =
    by.length === owners.length
      ? `${namesOf(by)} each own ${owned}, and overwrite each other`
      : `${namesOf(by)} undo each other: ${someOf(distinct(owners.map(({ address }: Declaration): string => withoutKeys(address))), 1)} owns ${owned}`;
  return { ...common, severity: "high", apply: "worsens", message };
}

function disagreement(one: DeclaredItem, other: DeclaredItem): string | undefined {
  if (!one.expects || !other.expects) return undefined;
  for (const [own, theirs] of [
    [one.expects, other.expects],
    [other.expects, one.expects],
  ] as const) {
    for (const [attribute, { value, rule }] of own.attributes) {
      const rival: ExpectedAttribute | undefined = theirs.attributes.get(attribute);
      const contested = rival !== undefined || theirs.surplus?.(attribute) !== undefined;
      if (contested && rival?.value !== value && rule.compare(value, rival?.value)) return attribute;
    }
  }
  return undefined;
}

function duplicateConflict(estate: Estate, items: readonly DeclaredItem[]): Draft | undefined {
  const first = items.find(({ expects }: DeclaredItem): boolean => expects !== undefined) ?? items[0]!;
  const attribute = items.map((item: DeclaredItem): string | undefined => disagreement(first, item)).find(Boolean);
  // An exclusive resource is meant to list what others attach.
  const owning = attribute ? items : items.filter(({ lingers }: DeclaredItem): boolean => !lingers);
  const by = distinct(owning.map(declarationOf));
  // Rival claims are reported once, for all that they own.
  if (
    by.length < 2 ||
    (!attribute && isGrant(first.identity) && by.every(({ claims }: Declaration): boolean => claims.length > 0))
  )
    return undefined;
  const label = itemLabel(conceal(first.identity, estate.secrets));
  const common = {
    about: first.identity,
    kind: "conflict",
    by,
    origin: owning.at(-1)!.origin,
    pinned: rosterOf(by),
  } as const;
  const remedy =
    "Keep one. Drop the other with a `removed` block that has `destroy = false`: destroying it removes what both declare.";
  return attribute
    ? {
        ...common,
        severity: "high",
        apply: "worsens",
        remedy,
        message: `${namesOf(by)} declare ${label}, and disagree on its ${attribute}`,
      }
    : { ...common, severity: "info", apply: "leaves", remedy, message: `${namesOf(by)} both declare ${label}` };
}

/** `conflict`: resources that own the same thing. */
export function* conflictFindings(estate: Estate): Generator<Draft> {
  const victims = new Map<ClaimGroup, Declaration[]>();
  for (const [key, items] of estate.declared) {
    for (const group of estate.claims.on(items[0]!.identity)) {
      if (!group.excludes(key)) continue;
      for (const { by, optional } of items) if (!optional) append(victims, group, by);
    }
    const duplicate = items.length > 1 && duplicateConflict(estate, items);
    if (duplicate) yield duplicate;
  }
  for (const group of estate.claims.groups()) {
    const agreeOnSomething =
      group.claims.length > 1 && group.claims.some(({ listed }: Claim): boolean => listed.length > 0);
    if (victims.has(group) || agreeOnSomething) yield claimConflict(estate, group, victims.get(group) ?? []);
  }
}
