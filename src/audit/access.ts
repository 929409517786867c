import { locate } from "../hcl/source.ts";
import { compareText } from "../model/collections.ts";
import type { DeclaredItem, ExpectedAttribute } from "../model/declaration.ts";
import { riskRank } from "../model/finding.ts";
import { type GrantIdentity, isGrant } from "../model/item.ts";
import { patternKey, patternOf } from "../model/pattern.ts";
import type { AccessChange, AccessEntry } from "../model/report.ts";
import { accessLabel, conceal, concealText, holderLabel, itemLabel, scopeName, subjectOf } from "../model/wording.ts";
import type { Audit } from "./audit.ts";
import type { Estate } from "./estate.ts";
import type { Traced } from "./traced.ts";

/** Who has what: every live grant, and every declared one that is known not to be live. */
export function accessEntries(estate: Estate, { findings, next }: Audit): readonly AccessEntry[] {
  const stripped = new Set(
    findings.flatMap(({ finding, pattern }: Traced): string | [] =>
      finding.kind === "stripped" ? patternKey(pattern) : [],
    ),
  );
  const entries: AccessEntry[] = [];
  const add = (grant: GrantIdentity, status: AccessEntry["status"], declared: DeclaredItem | undefined): void => {
    const shown = conceal(grant, estate.secrets);
    const location = declared?.origin && locate(declared.origin);
    entries.push({
      scope: scopeName(shown.scope),
      holder: holderLabel(shown),
      access: accessLabel(shown),
      status,
      risk: estate.riskOf(grant),
      location,
    });
  };
  for (const [key, item] of estate.live) {
    if (!isGrant(item)) continue;
    const declared = estate.declared.get(key)?.[0];
    add(
      item,
      next.losses.has(key) ? "will-strip" : declared ? "declared" : item.cloudOwned ? "cloud-owned" : "undeclared",
      declared,
    );
  }
  for (const [key, [declared]] of estate.declared) {
    const { identity } = declared!;
    if (!isGrant(identity) || estate.live.has(key) || !estate.isRead(identity)) continue;
    add(identity, stripped.has(patternKey(patternOf(identity))) ? "stripped" : "missing", declared);
  }
  return entries.sort(
    (one: AccessEntry, other: AccessEntry): number =>
      compareText(one.scope, other.scope) ||
      compareText(one.holder, other.holder) ||
      compareText(one.access, other.access),
  );
}

const DOCUMENTS = ["policy", "assume_role_policy", "permissions", "permissions_boundary"];

/** Two revisions. What is sensitive in either is hidden in both. */
interface Revisions {
  readonly before: Estate;
  readonly after: Estate;
  readonly secrets: ReadonlySet<string>;
}

type Direction = AccessChange["change"];

function changeOf(
  { before, after, secrets }: Revisions,
  { key, identity, origin }: DeclaredItem,
  change: Direction,
  message: string,
  attribute?: string,
): AccessChange {
  return {
    change,
    subject: { ...subjectOf(conceal(identity, secrets)), ...(attribute && { attribute }) },
    message,
    risk: (after.declared.has(key) ? after : before).riskOf(identity),
    location: origin && locate(origin),
  };
}

/** What a document, or its absence, gains and loses. */
function* documentChanges(
  revisions: Revisions,
  item: DeclaredItem,
  attribute: string,
  was: ExpectedAttribute,
  is: ExpectedAttribute,
): Generator<AccessChange> {
  const difference = was.value === is.value ? undefined : is.rule.compare(was.value, is.value);
  if (!difference || difference.severity === "info") return;
  const label = itemLabel(conceal(item.identity, revisions.secrets));
  if (was.sensitive || is.sensitive || !difference.added) {
    const change = difference.severity === "critical" ? "gains" : "loses";
    yield changeOf(revisions, item, change, `the ${attribute} of ${label} changes`, attribute);
    return;
  }
  for (const [verb, lines = []] of [
    ["adds", difference.added],
    ["drops", difference.removed],
  ] as const) {
    for (const line of lines) {
      const change = (verb === "adds") === line.startsWith("Deny") ? "loses" : "gains";
      yield changeOf(revisions, item, change, `${label} ${verb}: ${concealText(line, revisions.secrets)}`, attribute);
    }
  }
}

const TRUST = "assume_role_policy";

/** The grants that one revision declares and the other certainly does not, and who may assume such a role. */
function* onlyInOne(revisions: Revisions, change: Direction): Generator<AccessChange> {
  const { before, after, secrets } = revisions;
  const [own, other] = change === "gains" ? [after, before] : [before, after];
  for (const [key, [item]] of own.declared) {
    if (!item || other.declared.has(key) || other.mightBeDeclared(item.identity)) continue;
    const shown = conceal(item.identity, secrets);
    if (isGrant(shown))
      yield changeOf(revisions, item, change, `${holderLabel(shown)} ${change} ${accessLabel(shown)}`);
    const trust = item.expects?.attributes.get(TRUST);
    // A role that only a service may assume gives nobody anything beyond its policies.
    if (!trust?.value || !/"(?:AWS|Federated|\*)"/.test(trust.value)) continue;
    const nobody = { ...trust, value: '{"Statement":[]}' };
    const [was, is] = change === "gains" ? [nobody, trust] : [trust, nobody];
    yield* documentChanges(revisions, item, TRUST, was, is);
  }
}

function* inBoth(revisions: Revisions): Generator<AccessChange> {
  for (const [key, [item]] of revisions.after.declared) {
    const earlier = revisions.before.declared.get(key)?.[0]?.expects?.attributes;
    for (const attribute of earlier ? DOCUMENTS : []) {
      const [was, is] = [earlier?.get(attribute), item!.expects?.attributes.get(attribute)];
      if (was && is) yield* documentChanges(revisions, item!, attribute, was, is);
    }
  }
}

/** Who gains and who loses what between two revisions, administrative access first. */
export function accessChanges(before: Estate, after: Estate): readonly AccessChange[] {
  const revisions = { before, after, secrets: new Set([...before.secrets, ...after.secrets]) };
  return [...onlyInOne(revisions, "gains"), ...onlyInOne(revisions, "loses"), ...inBoth(revisions)].sort(
    (one: AccessChange, other: AccessChange): number =>
      riskRank(one.risk) - riskRank(other.risk) || compareText(one.message, other.message),
  );
}
