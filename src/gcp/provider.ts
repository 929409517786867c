import { asText, isSet, literal, stringOf, stringsOf, type Text } from "../model/text.ts";
import type { ProviderConfiguration } from "../terraform/schema.ts";
import type { GcpConnection } from "./live/connection.ts";

type Environment = Readonly<Record<string, string | undefined>>;

/** What the config file says of one provider configuration. */
export interface GcpOverride {
  readonly project?: string | undefined;
  readonly impersonate?: string | undefined;
}

const PROJECT_VARIABLES = ["GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT"];

/** Undefined if nothing names a project. */
export function configuredProject(provider: ProviderConfiguration, override: GcpOverride): Text | undefined {
  if (override.project) return literal(override.project);
  const own = provider.argument("project");
  return isSet(own) ? asText(own, "project") : undefined;
}

export function environmentProject(environment: Environment): string | undefined {
  return PROJECT_VARIABLES.map((name: string): string | undefined => environment[name]).find(Boolean);
}

/** Unlike on AWS, the caller does not decide what is read, so an unknown one falls back to the default credentials. */
export function connectionOf(
  provider: ProviderConfiguration | undefined,
  override: GcpOverride,
  environment: Environment,
): GcpConnection {
  const argument = (name: string): string | undefined => (provider && stringOf(provider.argument(name))) || undefined;
  const billsProject = provider?.argument("user_project_override");
  const delegates =
    provider && !override.impersonate ? stringsOf(provider.argument("impersonate_service_account_delegates")) : [];
  return {
    impersonate:
      override.impersonate ??
      argument("impersonate_service_account") ??
      (environment.GOOGLE_IMPERSONATE_SERVICE_ACCOUNT || undefined),
    delegates,
    quotaProject: billsProject?.kind === "bool" && billsProject.value ? argument("billing_project") : undefined,
  };
}
