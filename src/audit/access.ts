import { locate } from "../hcl/source.ts";
import { compareText } from "../model/collections.ts";
import type { DeclaredItem } from "../model/declaration.ts";
import { riskRank } from "../model/finding.ts";
import { type GrantIdentity, isGrant } from "../model/item.ts";
import { patternKey, patternOf } from "../model/pattern.ts";
import type { AccessChange, AccessEntry } from "../model/report.ts";
import { accessLabel, conceal, holderLabel, itemLabel, scopeName, subjectOf } from "../model/wording.ts";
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

function changeOf(
  estate: Estate,
  { identity, origin }: DeclaredItem,
  change: AccessChange["change"],
  message: string,
): AccessChange {
  const risk = estate.riskOf(identity);
  return {
    change,
    subject: subjectOf(conceal(identity, estate.secrets)),
    message,
    risk,
    location: origin && locate(origin),
  };
}

/** Grants that `own` declares and `other` certainly does not. */
function* grantsOnlyIn(own: Estate, other: Estate, change: AccessChange["change"]): Generator<AccessChange> {
  for (const [key, [item]] of own.declared) {
    const shown = conceal(item!.identity, own.secrets);
    if (!isGrant(shown) || other.declared.has(key) || other.mightBeDeclared(item!.identity)) continue;
    yield changeOf(own, item!, change, `${holderLabel(shown)} ${change} ${accessLabel(shown)}`);
  }
}

/** What the documents of things in both revisions gain and lose. */
function* documentChanges(before: Estate, after: Estate): Generator<AccessChange> {
  for (const [key, [item]] of after.declared) {
    const earlier = before.declared.get(key)?.[0]?.expects?.attributes;
    for (const attribute of earlier ? DOCUMENTS : []) {
      const [was, is] = [earlier?.get(attribute), item!.expects?.attributes.get(attribute)];
      const difference = was && is && was.value !== is.value ? is.rule.compare(was.value, is.value) : undefined;
      if (!difference || difference.severity === "info") continue;
      const label = itemLabel(conceal(item!.identity, after.secrets));
      const withDetail = (change: AccessChange["change"], message: string): AccessChange => {
        const whole = changeOf(after, item!, change, message);
        return { ...whole, subject: { ...whole.subject, attribute } };
      };
      if (was?.sensitive || is?.sensitive || !difference.added) {
        yield withDetail(
          difference.severity === "critical" ? "gains" : "loses",
          `the ${attribute} of ${label} changes`,
        );
        continue;
      }
      for (const [verb, lines = []] of [
        ["adds", difference.added],
        ["drops", difference.removed],
      ] as const) {
        for (const line of lines)
          yield withDetail(
            (verb === "adds") === line.startsWith("Deny") ? "loses" : "gains",
            `${label} ${verb}: ${line}`,
          );
      }
    }
  }
}

/** Who gains and who loses what between two revisions, administrative access first. */
export function accessChanges(before: Estate, after: Estate): readonly AccessChange[] {
  return [
    ...grantsOnlyIn(after, before, "gains"),
    ...grantsOnlyIn(before, after, "loses"),
    ...documentChanges(before, after),
  ].sort(
    (one: AccessChange, other: AccessChange): number =>
      riskRank(one.risk) - riskRank(other.risk) || compareText(one.message, other.message),
  );
}
