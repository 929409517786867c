import type { UnmanagedScope } from "../../audit/undeclared.ts";
import type { AwsConnection } from "../../aws/live/connection.ts";
import type { GcpConnection } from "../../gcp/live/connection.ts";
import { compareText } from "../../model/collections.ts";
import type { Declaration, Recorded } from "../../model/declaration.ts";
import { cloudOf, type Identity } from "../../model/item.ts";
import type { Pattern } from "../../model/pattern.ts";
import type { ResourceBlock } from "../../terraform/configuration.ts";
import type { ProviderConfiguration } from "../../terraform/schema.ts";
import type { EvaluatedRoot } from "./evaluate.ts";
import { gcpConnection } from "./gcp-facts.ts";

export interface AwsReading {
  readonly cloud: "aws";
  readonly scope: string;
  readonly connection: AwsConnection;
  /** What the one listing lacks, and only declared roles and policies need. */
  roles: boolean;
  readonly policies: Set<string>;
}

export interface GcpReading {
  readonly cloud: "gcp";
  readonly scope: string;
  readonly connection: GcpConnection;
  readonly targets: Set<string>;
  serviceAccounts: boolean;
  everyServiceAccountPolicy: boolean;
  customRoles: boolean;
}

export type Reading = AwsReading | GcpReading;

export function emptyGcpReading(scope: string, connection: GcpConnection): GcpReading {
  return {
    cloud: "gcp",
    scope,
    connection,
    targets: new Set(),
    serviceAccounts: false,
    everyServiceAccountPolicy: false,
    customRoles: false,
  };
}

export function readWhole(reading: GcpReading): void {
  Object.assign(reading, { serviceAccounts: true, everyServiceAccountPolicy: true, customRoles: true });
  reading.targets.add(reading.scope);
}

type Need = Identity | Pattern;

/** `withGrants`: whatever an object holds, or is granted on it, is wanted too. */
function widen(reading: Reading, need: Need, withGrants: boolean): void {
  const { type, name, target }: Omit<Pattern, "cloud"> = need;
  if (reading.cloud === "aws") {
    reading.roles ||= type === "aws-role" && name !== undefined;
    if (type === "aws-policy" && name !== undefined) reading.policies.add(name);
    return;
  }
  if (target) reading.targets.add(target);
  reading.serviceAccounts ||= type === "gcp-service-account";
  // A custom role with a name here is about to go, and may be held on any account.
  reading.everyServiceAccountPolicy ||=
    withGrants && (type === "gcp-service-account" || (type === "gcp-custom-role" && name !== undefined));
  reading.customRoles ||= type === "gcp-custom-role";
  if (withGrants && (type === "gcp-service-account" || type === "gcp-custom-role")) reading.targets.add(reading.scope);
}

/** What to read of each scope, for all roots together. Roots that are not selected add no scope. */
export function readingPlan(roots: readonly EvaluatedRoot[], unmanaged: UnmanagedScope): readonly Reading[] {
  const readings = new Map<string, Reading>();
  const selectedFirst = roots.toSorted(
    (one: EvaluatedRoot, other: EvaluatedRoot): number => Number(other.spec.selected) - Number(one.spec.selected),
  );
  for (const { spec, declared, configuration, aws } of selectedFirst) {
    const want = (need: Need, provider: ProviderConfiguration | undefined, withGrants: boolean): void => {
      const { scope } = need;
      if (scope === undefined) return;
      if (spec.selected && !readings.has(scope)) {
        const isAws = ("cloud" in need ? need.cloud : cloudOf(need.type)) === "aws";
        readings.set(
          scope,
          isAws
            ? { cloud: "aws", scope, connection: aws.connections.get(scope)!, roles: false, policies: new Set() }
            : emptyGcpReading(scope, gcpConnection(spec, provider)),
        );
      }
      const reading = readings.get(scope);
      if (reading) widen(reading, need, withGrants);
    };
    const wantAll = ({ items, claims, resource }: Declaration, withGrants: boolean): void => {
      for (const { identity } of items) want(identity, resource.provider, withGrants);
      for (const { pattern } of claims) want(pattern, resource.provider, withGrants);
    };

    for (const declaration of declared.configured) wantAll(declaration, false);
    const mayGo = ({ resource, items }: Recorded, current: ReadonlySet<string>): boolean =>
      resource.fate === "destroyed" ||
      (resource.fate === "kept" && (resource.tainted || !current.has(items[0]?.key ?? "")));
    const current = new Set(declared.configured.map(({ items }: Declaration): string => items[0]?.key ?? ""));
    for (const recorded of declared.recorded ?? []) if (mayGo(recorded, current)) wantAll(recorded, true);
    const google = configuration.blocks.find(({ type }: ResourceBlock): boolean => type.startsWith("google"))?.provider;
    for (const kind of declared.kinds) want(kind, google, spec.selected && unmanaged !== "none");
    for (const { pattern } of declared.blindSpots) want(pattern, google, false);
  }
  for (const reading of readings.values()) if (unmanaged === "all" && reading.cloud === "gcp") readWhole(reading);
  return [...readings.values()].sort((one: Reading, other: Reading): number => compareText(one.scope, other.scope));
}
