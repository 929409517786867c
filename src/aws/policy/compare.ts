import type { AttributeRule, Difference } from "../../model/resource-type.ts";
import { asText, checked, type Objection, type Text } from "../../model/text.ts";
import type { Value } from "../../terraform/value.ts";
import { type Clause, matchesWildcard, parsePolicy, type Policy, type Statement } from "./statements.ts";

/** One principal, one action and one resource of a statement. A policy means the set of these. */
interface Permission {
  readonly statement: Statement;
  readonly principal: string;
  readonly action: string;
  readonly resource: string;
  readonly condition: string;
}

const NEGATED = "all but ";
/** IAM shows the ID of a role or user in place of its ARN once it is deleted. Nobody can act as it. */
const DELETED_PRINCIPAL = /^AWS (?:AROA|AIDA)[A-Z\d]+$/;

/** A negated list is one indivisible term, as splitting it would change its meaning. */
function termsOf({ negated, values }: Clause): readonly string[] {
  if (negated) return [NEGATED + [...new Set(values)].join(", ")];
  return values.length > 0 ? values : [""];
}

function conditionOf({ conditions = [] }: Statement): string {
  const tests = conditions.map(
    ([operator, key = "", ...values]: readonly string[]): string =>
      `${operator} ${key.toLowerCase()} ${JSON.stringify([...new Set(values)])}`,
  );
  return tests.sort().join(" and ");
}

function permissionsOf({ statements }: Policy): ReadonlyMap<string, Permission> {
  const permissions = new Map<string, Permission>();
  for (const statement of statements) {
    const condition = conditionOf(statement);
    for (const named of termsOf(statement.principals)) {
      const principal = named === "AWS *" ? "*" : named;
      for (const action of termsOf(statement.actions)) {
        for (const resource of termsOf(statement.resources)) {
          const key = [statement.allows, principal, action.toLowerCase(), resource, condition].join("\0");
          permissions.set(key, { statement, principal, action, resource, condition });
        }
      }
    }
  }
  return permissions;
}

function lackedBy(other: ReadonlyMap<string, Permission>, own: ReadonlyMap<string, Permission>): readonly Permission[] {
  const lacked: Permission[] = [];
  for (const [key, permission] of own) if (!other.has(key)) lacked.push(permission);
  return lacked;
}

function includes(wide: string, narrow: string): boolean {
  if (wide === narrow || wide === "*") return true;
  return !wide.startsWith(NEGATED) && !narrow.startsWith(NEGATED) && matchesWildcard(wide, narrow);
}

/** Whether some statement of the same effect already says as much. */
function isCovered({ statement, principal, action, resource, condition }: Permission, by: Policy): boolean {
  const some = (clause: Clause, test: (term: string) => boolean): boolean => termsOf(clause).some(test);
  return by.statements.some(
    (other: Statement): boolean =>
      other.allows === statement.allows &&
      some(other.principals, (term: string): boolean => term === principal || term === "*" || term === "AWS *") &&
      some(other.actions, (term: string): boolean => includes(term.toLowerCase(), action.toLowerCase())) &&
      some(other.resources, (term: string): boolean => includes(term, resource)) &&
      conditionOf(other)
        .split(" and ")
        .every((test: string): boolean => condition.includes(test)),
  );
}

/** One line for each statement, with only the parts that the other side lacks. */
function describe(permissions: readonly Permission[]): readonly string[] {
  const byStatement = new Map<Statement, Permission[]>();
  for (const permission of permissions) {
    const group = byStatement.get(permission.statement);
    if (group) group.push(permission);
    else byStatement.set(permission.statement, [permission]);
  }
  return [...byStatement].map(([statement, group]: [Statement, Permission[]]): string => {
    const part = (lead: string, field: Exclude<keyof Permission, "statement">): string => {
      const terms = [...new Set(group.map((permission: Permission): string => permission[field]))].join(", ");
      return terms && ` ${lead}${terms}`;
    };
    const effect = statement.allows ? "Allow" : "Deny";
    return (
      effect + part("", "action") + part("on ", "resource") + part("for ", "principal") + part("when ", "condition")
    );
  });
}

/** Equal for documents between which the provider plans no change. */
function spellingOf({ version, id, statements }: Policy): string {
  return JSON.stringify([
    version,
    id,
    statements.map((statement: Statement): string => JSON.stringify(statement)).sort(),
  ]);
}

function compare(declaredText: string | undefined, liveText: string | undefined): Difference | undefined {
  const [declared, live] = [parsePolicy(declaredText), parsePolicy(liveText)];
  if (!declared || !live) return { severity: "high" };
  if (spellingOf(declared) === spellingOf(live)) return undefined;
  const [expected, actual] = [permissionsOf(declared), permissionsOf(live)];
  const [added, removed] = [lackedBy(expected, actual), lackedBy(actual, expected)];
  if (added.length === 0 && removed.length === 0) {
    // The version decides only whether policy variables are expanded.
    if (declared.version === live.version || !liveText?.includes("${")) return { severity: "info" };
    return { severity: "high", added: [`Version "${live.version}"`], removed: [`Version "${declared.version}"`] };
  }
  const grantsMore = (permission: Permission): boolean =>
    permission.statement.allows && !DELETED_PRINCIPAL.test(permission.principal) && !isCovered(permission, declared);
  const widened =
    added.some(grantsMore) ||
    removed.some((permission: Permission): boolean => !permission.statement.allows && !isCovered(permission, live));
  return { severity: widened ? "critical" : "high", added: describe(added), removed: describe(removed) };
}

/** IAM takes 10,240 characters at most, not counting white space; this leaves room and bounds the comparison. */
const MAX_DOCUMENT_LENGTH = 40_000;

function objectToDocument(text: string): Objection | undefined {
  if (text.length > MAX_DOCUMENT_LENGTH && text.replaceAll(/\s/g, "").length > MAX_DOCUMENT_LENGTH) {
    return { problem: "is far longer than any policy that IAM accepts", remedy: "Split it into several policies." };
  }
  if (parsePolicy(text)) return undefined;
  return { problem: "is not a JSON policy document", remedy: "Write it with jsonencode() or aws_iam_policy_document." };
}

/** Documents compare by meaning. One that differs only in spelling is `info`, as Terraform still plans an update. */
export const DOCUMENT: AttributeRule = {
  compare,
  text: (value: Value): Text => checked(asText(value, "policy"), objectToDocument),
};
