import { createHash } from "node:crypto";
import { type ApiRequest, GcpError } from "./api.ts";
import type { Binding, Policy } from "./cloud.ts";

export interface WrittenPolicy {
  readonly version?: number;
  readonly etag?: string;
  readonly bindings?: readonly (Omit<Binding, "members"> & { readonly members?: readonly string[] })[];
  readonly auditConfigs?: unknown[];
}

/** Below version 3, GCP hides each condition behind a changed role name. */
export function readPolicy({ cloud }: ApiRequest, target: string, requestedVersion: unknown): object {
  const policy = cloud.policy(target);
  const bindings = Number(requestedVersion) === 3 ? policy.bindings : policy.bindings.map(withoutCondition);
  if (bindings.length === 0 && !policy.auditConfigs?.length) return { etag: etagOf(policy) };
  return {
    version: bindings.some(({ condition }) => condition) ? 3 : 1,
    etag: etagOf(policy),
    bindings: bindings.length > 0 ? bindings : undefined,
    auditConfigs: policy.auditConfigs,
  };
}

export function writePolicy(request: ApiRequest, target: string, written: WrittenPolicy, mask: string = ""): object {
  const { cloud } = request;
  const policy = cloud.policy(target);
  if (written.etag && written.etag !== etagOf(policy)) {
    throw target.startsWith("b/")
      ? new GcpError(412, "FAILED_PRECONDITION", "At least one of the pre-conditions you specified did not hold.")
      : new GcpError(409, "ABORTED", "There were concurrent policy changes.");
  }
  const bindings = (written.bindings ?? []).map(({ role, members, condition }) => ({
    role,
    members: members ?? [],
    condition,
  }));
  if (written.version !== 3 && bindings.some(({ condition }) => condition)) {
    throw new GcpError(400, "INVALID_ARGUMENT", "A policy with conditions must have version 3.");
  }
  cloud.dropped = cloud.dropped.concat(cloud.setBindings(target, bindings));
  if (mask.includes("auditConfigs")) policy.auditConfigs = written.auditConfigs;
  return readPolicy(request, target, 3);
}

function etagOf({ revision }: Policy): string {
  return btoa(`revision ${revision}`);
}

function withoutCondition({ role, members, condition }: Binding): Binding {
  if (!condition) return { role, members };
  const hash = createHash("sha256").update(JSON.stringify(condition)).digest("hex").slice(0, 20);
  return { role: `${role}_withcond_${hash}`, members };
}
