import { attributeOf, elementsOf, isSet, stringOf, stringsOf } from "../model/text.ts";
import type { ProviderConfiguration } from "../terraform/schema.ts";
import { tupleValue, type UnknownValue, type Value } from "../terraform/value.ts";
import { firstUnknown } from "../terraform/values/marks.ts";
import { parseArn } from "./arn.ts";
import type { AssumedRole, AwsConnection } from "./live/connection.ts";

/** What the config file says of one provider configuration. */
export interface AwsOverride {
  readonly account?: string | undefined;
  readonly profile?: string | undefined;
  readonly roleArn?: string | undefined;
}

export interface AwsTarget {
  readonly connection: AwsConnection;
  /** The accounts that it may be, and what says so. Empty if nothing does. */
  readonly allowed: readonly { readonly accounts: readonly string[]; readonly source: string }[];
  readonly forbidden: readonly string[];
  /** The account, where the configuration leaves only one. */
  readonly expected: string | undefined;
  readonly partition: string;
}

function ownConnection(provider: ProviderConfiguration): AwsConnection | UnknownValue {
  const profile = provider.argument("profile");
  const blocks = elementsOf(provider.argument("assume_role")).filter((block: Value): boolean =>
    isSet(attributeOf(block, "role_arn")),
  );
  const needed = blocks.flatMap((block: Value): Value[] => [
    attributeOf(block, "role_arn"),
    attributeOf(block, "external_id"),
  ]);
  const roleOf = (block: Value): AssumedRole => ({
    roleArn: stringOf(attributeOf(block, "role_arn")),
    externalId: stringOf(attributeOf(block, "external_id")) || undefined,
    sessionName: stringOf(attributeOf(block, "session_name")) || undefined,
  });
  return (
    firstUnknown(tupleValue([profile, ...needed])) ?? {
      profile: stringOf(profile) || undefined,
      assumeRoles: blocks.map(roleOf),
    }
  );
}

export function partitionOfRegion(region: string): string {
  return region.startsWith("cn-") ? "aws-cn" : region.startsWith("us-gov-") ? "aws-us-gov" : "aws";
}

/** Which account a provider configuration reaches, and how. `fallbackAccount` is for one that names none. */
export function targetOf(
  provider: ProviderConfiguration,
  override: AwsOverride,
  fallbackAccount: string | undefined,
): AwsTarget | UnknownValue {
  // An auditor's own profile or role replaces Terraform's, which can usually write.
  const overridden: AwsConnection = {
    profile: override.profile,
    assumeRoles: override.roleArn ? [{ roleArn: override.roleArn }] : [],
  };
  const own = ownConnection(provider);
  if ("kind" in own && !(override.account ?? override.profile ?? override.roleArn)) return own;
  const reach = (override.profile ?? override.roleArn) || "kind" in own ? overridden : own;
  const region = stringOf(provider.argument("region")) || undefined;

  const roles = [reach, ...("kind" in own ? [] : [own])].flatMap(
    ({ assumeRoles }: AwsConnection): readonly AssumedRole[] => assumeRoles.slice(-1),
  );
  const allowed: AwsTarget["allowed"][number][] = [];
  const allow = (source: string, ...accounts: readonly (string | undefined)[]): void => {
    if (accounts[0]) allowed.push({ source, accounts: accounts.map(String) });
  };
  allow("the config file", override.account);
  for (const { roleArn } of roles) allow("the role that it assumes", parseArn(roleArn)?.account);
  if (allowed.length === 0) allow("--account", fallbackAccount);
  const listed = provider.argument("allowed_account_ids");
  if (!firstUnknown(listed)) allow("allowed_account_ids", ...stringsOf(listed));

  return {
    connection: { ...reach, region },
    allowed,
    forbidden: stringsOf(provider.argument("forbidden_account_ids")),
    expected: allowed.find(({ accounts }: AwsTarget["allowed"][number]): boolean => accounts.length === 1)?.accounts[0],
    partition: parseArn(roles[0]?.roleArn ?? "")?.partition ?? partitionOfRegion(region ?? ""),
  };
}

/** Why this is not the account that the configuration means, if it is not. */
export function objectionToAccount({ allowed, forbidden }: AwsTarget, account: string): string | undefined {
  if (forbidden.includes(account)) return "forbidden_account_ids rules it out";
  const broken = allowed.find(({ accounts }: AwsTarget["allowed"][number]): boolean => !accounts.includes(account));
  return broken && `${broken.source} says ${broken.accounts.join(" or ")}`;
}

/** The same for connections that reach the same caller. */
export function connectionKey({ profile, region = "", assumeRoles }: AwsConnection): string {
  return JSON.stringify([
    profile,
    partitionOfRegion(region),
    assumeRoles.map(({ roleArn }: AssumedRole): string => roleArn),
  ]);
}
