import type { Surroundings } from "../model/cloud-rules.ts";
import { append } from "../model/collections.ts";
import { type Risk, worstRisk } from "../model/finding.ts";
import { type Grant, type IamObject, isGrant, type Item, keyOf, type ObjectIdentity } from "../model/item.ts";
import { parseArn } from "./arn.ts";
import { holderOf, hostOf } from "./parties.ts";
import { matchesWildcard, parsePolicy, type Statement } from "./policy/statements.ts";

const ADMINISTRATIVE_POLICY =
  /^arn:[^:]+:iam::aws:policy\/(?:AdministratorAccess(?:-.+)?|IAMFullAccess|PowerUserAccess|AWSOrganizationsFullAccess)$/;

/** With any one of these on every principal or policy, a holder can give itself everything else. */
const ESCALATIONS = [
  "iam:addusertogroup",
  "iam:attachgrouppolicy",
  "iam:attachrolepolicy",
  "iam:attachuserpolicy",
  "iam:createaccesskey",
  "iam:createloginprofile",
  "iam:createpolicyversion",
  "iam:putgrouppolicy",
  "iam:putrolepolicy",
  "iam:putuserpolicy",
  "iam:updateassumerolepolicy",
  "iam:updateloginprofile",
];

const EVERY_IDENTITY = /^(?:\*|arn:[^:]*:iam:[^:]*:[^:]*:(?:\*|(?:user|group|role|policy)\/?\*))$/;

function permits({ actions }: Statement, action: string): boolean {
  return (
    actions.negated !==
    actions.values.some((pattern: string): boolean => matchesWildcard(pattern.toLowerCase(), action))
  );
}

function riskOfStatement(statement: Statement): Risk | undefined {
  const { allows, resources, actions } = statement;
  if (
    !allows ||
    !(resources.negated || resources.values.some((resource: string): boolean => EVERY_IDENTITY.test(resource)))
  )
    return undefined;
  // NotAction allows every service that it does not name.
  if (actions.negated || ESCALATIONS.some((action: string): boolean => permits(statement, action)))
    return "administrative";
  return permits(statement, "sts:assumerole") ? "impersonating" : undefined;
}

function riskOfDocument(item: Item | undefined): Risk | undefined {
  return worstRisk(parsePolicy(item?.attributes?.policy)?.statements.map(riskOfStatement) ?? []);
}

function riskOfTrust(role: IamObject): Risk | undefined {
  const risks = parsePolicy(role.attributes?.assume_role_policy)?.statements.flatMap(
    ({ allows, principals, conditions }: Statement): Risk[] =>
      principals.values.flatMap((principal: string): Risk[] => {
        if (!allows) return [];
        if (principals.negated || principal === "*" || principal === "AWS *")
          return [conditions?.length ? "outside" : "public"];
        const [type, name = ""] = principal.split(" ");
        const account = parseArn(name)?.account ?? /^\d{12}$/.exec(name)?.[0];
        return type === "Federated" || (account !== undefined && account !== role.scope) ? ["outside"] : [];
      }),
  );
  return worstRisk(risks ?? []);
}

/** An object is as strong as its strongest grant, and a membership as strong as its group. */
export function awsRiskJudge({ items }: Surroundings): (item: Item) => Risk | undefined {
  const policies = new Map<string, Item>();
  const grantsByHolder = new Map<string, Grant[]>();
  for (const item of items) {
    if (item.type === "aws-policy") policies.set(keyOf(item), item);
    const holder = isGrant(item) && holderOf(item);
    if (holder && isGrant(item)) append(grantsByHolder, keyOf(holder), item);
  }

  const judged = new Map<string, Risk | undefined>();
  const riskOfObject = (object: ObjectIdentity): Risk | undefined => {
    const key = keyOf(object);
    if (!judged.has(key)) {
      judged.set(
        key,
        object.type === "aws-policy"
          ? riskOfDocument(policies.get(key))
          : worstRisk((grantsByHolder.get(key) ?? []).map(judge)),
      );
    }
    return judged.get(key);
  };
  const judge = (item: Item): Risk | undefined => {
    if (!isGrant(item))
      return item.type === "aws-policy" ? undefined : worstRisk([riskOfObject(item), riskOfTrust(item)]);
    const host = hostOf(item);
    if (host) return riskOfObject(host);
    return ADMINISTRATIVE_POLICY.test(item.held) ? "administrative" : riskOfDocument(item);
  };
  return judge;
}
