import type { Surroundings } from "../model/cloud-rules.ts";
import { type Risk, worstRisk } from "../model/finding.ts";
import { type Grant, isGrant, type Item } from "../model/item.ts";
import { ACCOUNT_MEMBER, accountOfMember } from "./names.ts";

/** Roles that can change who has access, or nearly everything else. */
const ADMINISTRATIVE_ROLE =
  /^roles\/(?:owner|editor|admin|writer|resourcemanager\.(?:projectIamAdmin|folderIamAdmin|folderAdmin|organizationAdmin)|iam\.(?:admin|securityAdmin|roleAdmin|organizationRoleAdmin|serviceAccountAdmin))$/;
const IMPERSONATING_ROLE =
  /^roles\/iam\.(?:serviceAccount(?:TokenCreator|OpenIdTokenCreator|User|KeyAdmin|Actor)|workloadIdentityUser)$/;

const ADMINISTRATIVE_PERMISSION =
  /^(?:resourcemanager\.\w+\.setIamPolicy|iam\.serviceAccounts\.setIamPolicy|iam\.roles\.update)$/m;
const IMPERSONATING_PERMISSION =
  /^iam\.(?:serviceAccounts\.(?:actAs|getAccessToken|getOpenIdToken|signBlob|signJwt|implicitDelegation)|serviceAccountKeys\.create)$/m;

/** The permissions of each custom role, one a line. */
export function customPermissions(items: readonly Item[]): ReadonlyMap<string, string> {
  const permissions = new Map<string, string>();
  for (const item of items) {
    if (item.type === "gcp-custom-role") permissions.set(item.name, item.attributes?.permissions ?? "");
  }
  return permissions;
}

function isAdministrative(role: string, permissions: ReadonlyMap<string, string>): boolean {
  return ADMINISTRATIVE_ROLE.test(role) || ADMINISTRATIVE_PERMISSION.test(permissions.get(role) ?? "");
}

export function isImpersonating(role: string, permissions: ReadonlyMap<string, string>): boolean {
  return IMPERSONATING_ROLE.test(role) || IMPERSONATING_PERMISSION.test(permissions.get(role) ?? "");
}

/** A person's mail domain, or a service account's project. */
function homeOf(member: string): string | undefined {
  return accountOfMember(member)?.scope ?? /^(?:(?:user|group):.*@|domain:)(.+)$/.exec(member)?.[1];
}

export function gcpRiskJudge({ items, declared }: Surroundings): (item: Item) => Risk | undefined {
  const permissions = customPermissions(items);
  const homes = new Set<string | undefined>([undefined]);
  for (const { holder, scope } of declared) homes.add(homeOf(holder)).add(scope);
  const knowsDomains = [...homes].some((home: string | undefined): boolean => home?.includes("/") === false);

  const isOutsider = ({ holder, cloudOwned }: Grant): boolean => {
    const home = homeOf(holder);
    if (cloudOwned || homes.has(home)) return false;
    // A number stands for the project of a default account, which is not known to be another one.
    return holder.startsWith(ACCOUNT_MEMBER)
      ? !/^projects\/\d+$/.test(home ?? "")
      : knowsDomains || home === "gmail.com";
  };
  const riskOfGrant = (grant: Grant): Risk | undefined => {
    if (isAdministrative(grant.held, permissions)) return "administrative";
    if (grant.holder === "allUsers" || grant.holder === "allAuthenticatedUsers") return "public";
    if (isImpersonating(grant.held, permissions)) return "impersonating";
    return isOutsider(grant) ? "outside" : undefined;
  };

  const byHolder = new Map<string, Risk | undefined>();
  for (const item of items) {
    if (isGrant(item)) byHolder.set(item.holder, worstRisk([byHolder.get(item.holder), riskOfGrant(item)]));
  }
  return (item: Item): Risk | undefined =>
    isGrant(item) ? riskOfGrant(item) : byHolder.get(ACCOUNT_MEMBER + item.name);
}
