import type { Agent } from "node:http";
import { AssumeRoleCommand, STSClient, type STSClientConfig } from "@aws-sdk/client-sts";
import { fromEnv, fromNodeProviderChain } from "@aws-sdk/credential-providers";
import { proxyAgent } from "../../io/proxy.ts";
import { validName } from "../../io/read-failure.ts";
import { callTimeLeft, type Runtime, withRetries } from "../../io/retry.ts";
import { awsCall, present } from "./call.ts";
import type { AssumedRole, AwsConnection } from "./connection.ts";

type Credentials = NonNullable<STSClientConfig["credentials"]>;
type CredentialProvider = ReturnType<typeof fromEnv>;

/** What every client of one connection is made with. */
export interface ClientSettings {
  readonly profile: string | undefined;
  readonly region: string;
  readonly credentials: Credentials;
  readonly maxAttempts: 1;
  readonly requestHandler: { readonly httpsAgent: Agent | undefined };
}

const REGION = /^[a-z]{2,4}(-[a-z]+)+-\d{1,2}$/;
const ROLE_ARN = /^arn:[a-z-]+:iam::\d{12}:role\/[!-~]+$/;
const ignore = (): void => undefined;
/** Without a logger the credential chain warns on the console. */
const SILENT = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** IAM is global, so the region matters only for its partition. */
async function findRegion({ profile, region }: AwsConnection): Promise<string> {
  if (region) return validName("AWS region", region, REGION);
  const fromProfile = (): Promise<string> =>
    new STSClient({ profile }).config.region().catch((): string => "us-east-1");
  return process.env["AWS_REGION"] || process.env["AWS_DEFAULT_REGION"] || fromProfile();
}

function defaultCredentials(
  profile: string | undefined,
  region: string,
  runtime: Runtime,
  httpsAgent: Agent | undefined,
): CredentialProvider {
  // Terraform prefers keys in the environment to AWS_PROFILE, and this SDK the reverse: they could be two accounts.
  if (!profile && process.env["AWS_ACCESS_KEY_ID"] && process.env["AWS_SECRET_ACCESS_KEY"]) return fromEnv();
  const timeout = callTimeLeft(runtime);
  const requestHandler = { connectionTimeout: timeout, socketTimeout: timeout, httpsAgent };
  return fromNodeProviderChain({
    profile,
    logger: SILENT,
    clientConfig: { maxAttempts: 1, requestHandler },
    parentClientConfig: { region, profile },
  });
}

function assume(role: AssumedRole, settings: ClientSettings, runtime: Runtime): Promise<Credentials> {
  const RoleArn = validName("ARN of the role to assume", role.roleArn, ROLE_ARN);
  const sts = new STSClient(settings);
  const input = { RoleArn, RoleSessionName: role.sessionName || "iam-drift", ExternalId: role.externalId || undefined };
  const call = awsCall(`assume ${RoleArn}`, "sts:AssumeRole");
  return withRetries(call, runtime, async (abortSignal: AbortSignal): Promise<Credentials> => {
    const issued = present((await sts.send(new AssumeRoleCommand(input), { abortSignal })).Credentials);
    return {
      accessKeyId: present(issued.AccessKeyId),
      secretAccessKey: present(issued.SecretAccessKey),
      sessionToken: present(issued.SessionToken),
    };
  });
}

/** Finds credentials and assumes each role. Throws ReadFailure. */
export async function signIn(connection: AwsConnection, runtime: Runtime): Promise<ClientSettings> {
  // The notice is about later SDK releases, and the package carries its own.
  process.env["AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED"] ??= "true";
  const profile = connection.profile || undefined;
  const region = await findRegion(connection);
  const httpsAgent = await proxyAgent();
  const credentials = defaultCredentials(profile, region, runtime, httpsAgent);
  const call = awsCall(
    `sign in to AWS${profile ? ` with the profile ${JSON.stringify(profile)}` : ""}`,
    "sts:AssumeRole",
  );
  await withRetries(call, runtime, (): Promise<unknown> => credentials());

  let settings: ClientSettings = { profile, region, credentials, maxAttempts: 1, requestHandler: { httpsAgent } };
  for (const role of connection.assumeRoles)
    settings = { ...settings, credentials: await assume(role, settings, runtime) };
  return settings;
}
