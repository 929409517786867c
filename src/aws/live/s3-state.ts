import { posix } from "node:path";
import { type _Object, GetObjectCommand, ListObjectsV2Command, S3Client } from "@aws-sdk/client-s3";
import { property } from "../../io/error-code.ts";
import { once } from "../../io/once.ts";
import { validName } from "../../io/read-failure.ts";
import { DATA_LIMIT_BYTES } from "../../io/read.ts";
import { type Page, readPages, type Runtime, withRetries } from "../../io/retry.ts";
import {
  type BackendSettings,
  downloadedState,
  stateTooLarge,
  type StoredState,
  storedState,
  textSetting,
  validWorkspace,
} from "../../io/stored-state.ts";
import { awsCall, errorName, nextMarker, present } from "./call.ts";
import type { AssumedRole, AwsConnection } from "./connection.ts";
import { signIn } from "./credentials.ts";

/** Not an ARN, which would name a host of its own. Old buckets may have capitals and underscores. */
const BUCKET = /^[A-Za-z\d][\w.-]{1,253}[A-Za-z\d]$/;
/** No step is `.` or `..`, which could lead out of the bucket. */
const KEY = /^(?!(.*\/)?\.\.?(\/|$))\P{Cc}*$/u;

interface Bucket {
  readonly name: string;
  readonly s3: S3Client;
  readonly runtime: Runtime;
}

function connectionOf(settings: BackendSettings): AwsConnection {
  // Before Terraform 1.6 the role's arguments stood in the backend block itself.
  const blocks: readonly unknown[] = [settings["assume_role"] ?? settings].flat();
  const assumeRoles = blocks.flatMap((block: unknown): AssumedRole[] => {
    const text = (name: string): string | undefined => textSetting(property(block, name));
    const roleArn = text("role_arn");
    return roleArn ? [{ roleArn, externalId: text("external_id"), sessionName: text("session_name") }] : [];
  });
  return { profile: textSetting(settings["profile"]), region: textSetting(settings["region"]), assumeRoles };
}

function download({ name, s3, runtime }: Bucket, Key: string, place: string): Promise<string | undefined> {
  const SSECustomerKey = process.env["AWS_SSE_CUSTOMER_KEY"];
  const input = { Bucket: name, Key, ...(SSECustomerKey && { SSECustomerAlgorithm: "AES256", SSECustomerKey }) };
  // Without s3:ListBucket, S3 denies a read of an absent key rather than say that it is absent.
  const call = awsCall(`read the state at ${place}`, "s3:GetObject, s3:ListBucket and, for a KMS key, kms:Decrypt");
  return withRetries(call, runtime, async (abortSignal: AbortSignal): Promise<string | undefined> => {
    try {
      const object = await s3.send(new GetObjectCommand(input), { abortSignal });
      const body = present(object.Body);
      if ((object.ContentLength ?? 0) <= DATA_LIMIT_BYTES) return downloadedState(await body.transformToString());
      await body.transformToWebStream().cancel();
      throw stateTooLarge(place);
    } catch (error) {
      if (errorName(error) === "NoSuchKey") return undefined;
      throw error;
    }
  });
}

function listKeys({ name, s3, runtime }: Bucket, Prefix: string): Promise<readonly string[]> {
  const readPage = async (ContinuationToken: string | undefined, abortSignal: AbortSignal): Promise<Page<string>> => {
    const page = await s3.send(new ListObjectsV2Command({ Bucket: name, Prefix, ContinuationToken }), { abortSignal });
    const entries = (page.Contents ?? []).map((object: _Object): string => present(object.Key));
    return { entries, next: nextMarker(page.IsTruncated, page.NextContinuationToken) };
  };
  return readPages(awsCall(`list the workspaces in s3://${name}`, "s3:ListBucket"), runtime, readPage);
}

/** Throws ReadFailure. The block's endpoints, keys and credential files are never used. */
export async function readS3State(
  settings: BackendSettings,
  workspace: string,
  runtime: Runtime,
): Promise<StoredState> {
  const name = validName("S3 backend's bucket", settings["bucket"], BUCKET);
  const key = validName("S3 backend's key", textSetting(settings["key"]), KEY);
  const prefix = validName("S3 backend's workspace_key_prefix", settings["workspace_key_prefix"] ?? "env:", KEY);
  const keyOf = (each: string): string => (each === "default" ? key : posix.join(prefix, each, key));
  const ownKey = keyOf(validWorkspace(workspace));

  // A host of the user's own seldom has a name for each bucket.
  const forcePathStyle = Boolean(process.env["AWS_ENDPOINT_URL_S3"] || process.env["AWS_ENDPOINT_URL"]);
  const signedIn = await signIn(connectionOf(settings), runtime);
  const bucket: Bucket = {
    name,
    s3: new S3Client({ ...signedIn, forcePathStyle, followRegionRedirects: true }),
    runtime,
  };

  const workspaces = once(async (): Promise<readonly string[]> => {
    const folder = prefix === "" ? "" : posix.join(prefix, "/");
    const names = (await listKeys(bucket, folder)).flatMap((found: string): string[] => {
      const [each = ""]: readonly string[] = found.slice(folder.length).split("/", 1);
      return each !== "" && keyOf(each) === found ? [each] : [];
    });
    const hasDefault = workspace !== "default" && (await listKeys(bucket, key)).includes(key);
    return hasDefault ? ["default", ...names] : names;
  });
  const place = `s3://${name}/${ownKey}`;
  return storedState(place, await download(bucket, ownKey, place), workspace, workspaces);
}
