import { once } from "../../io/once.ts";
import { blindSpot, ReadFailure, settle } from "../../io/read-failure.ts";
import type { Grant, IamObject, Item, ObjectType } from "../../model/item.ts";
import type { BlindSpot, LiveScope } from "../../model/live.ts";
import { type Pattern, patternOf } from "../../model/pattern.ts";
import type { GcpClient } from "./client.ts";
import { agentNumber, bucketDefaults, defaultComputeNumber, isDefaultAccount } from "./cloud-owned.ts";
import { isServiceAccount, lastName } from "./names.ts";
import { type GcpProject, listCustomRoles, listServiceAccounts } from "./objects.ts";
import { readGrants } from "./policy.ts";

export interface ScopeRequest {
  readonly scope: string;
  /** The policies to read: the scope itself, or `projects/ID/serviceAccounts/EMAIL`. */
  readonly targets: readonly string[];
  readonly serviceAccounts: boolean;
  readonly everyServiceAccountPolicy: boolean;
  readonly customRoles: boolean;
}

/** One thing that is read whole or not at all. */
interface Part<T extends Item = Item> {
  readonly pattern: Pattern;
  readonly found: readonly T[] | ReadFailure;
}

interface Reader {
  readonly client: GcpClient;
  readonly scope: string;
  /** The project's service accounts by e-mail, listed once and only if needed. */
  accounts(): Promise<ReadonlyMap<string, IamObject> | ReadFailure>;
  project(idOrNumber: string): Promise<GcpProject>;
}

/** Whether the project's list would hold this account. It never holds another project's, or Google's agents. */
function wouldBeListed(scope: string, email: string): boolean {
  // The accounts of `example.com:app` are at `app.example.com`.
  const domain = lastName(scope).split(":").toReversed().join(".");
  return scope !== "projects/-" && (email.endsWith(`@${domain}.iam.gserviceaccount.com`) || isDefaultAccount(email));
}

async function readTarget(reader: Reader, target: string, isListing: boolean): Promise<Part<Grant>> {
  const { client, scope } = reader;
  const pattern: Pattern = { cloud: "gcp", type: "gcp-grant", scope, target };
  const found = await settle(readGrants(client, scope, target));
  if (!(found instanceof ReadFailure)) return { pattern, found };

  let isAbsent = found.kind === "absent" && (isServiceAccount(target) || target.startsWith("b/"));
  // Google also answers 403 for an account that does not exist, and 404 for one created moments ago.
  const email = lastName(target).toLowerCase();
  if (isServiceAccount(target) && wouldBeListed(scope, email) && (isListing || found.kind === "denied")) {
    const accounts = await reader.accounts();
    if (!(accounts instanceof ReadFailure)) isAbsent = !accounts.has(email);
  }
  return { pattern, found: isAbsent ? [] : found };
}

async function readPolicies(reader: Reader, request: ScopeRequest): Promise<readonly Part<Grant>[]> {
  const isListing = request.serviceAccounts || request.everyServiceAccountPolicy;
  const readAll = (targets: readonly string[]): Promise<Part<Grant>[]> =>
    Promise.all(targets.map((target: string): Promise<Part<Grant>> => readTarget(reader, target, isListing)));
  const named = new Set(request.targets);
  const readOthers = async (): Promise<Part<Grant>[]> => {
    const accounts = request.everyServiceAccountPolicy ? await reader.accounts() : undefined;
    if (!accounts || accounts instanceof ReadFailure) return [];
    const targets = [...accounts.keys()].map((email: string): string => `${reader.scope}/serviceAccounts/${email}`);
    return readAll(targets.filter((target: string): boolean => !named.has(target)));
  };
  return (await Promise.all([readAll([...named]), readOthers()])).flat();
}

async function numberOfScope({ scope, ...reader }: Reader): Promise<string | ReadFailure> {
  if (/^\d+$/.test(lastName(scope))) return lastName(scope);
  const project = await settle(reader.project(lastName(scope)));
  if (!(project instanceof ReadFailure)) return project.number;
  // roles/iam.securityReviewer cannot look a project up, but its default account's name holds the number.
  const accounts = await reader.accounts();
  const emails = accounts instanceof ReadFailure ? [] : [...accounts.keys()];
  const message = `Google's own agents in ${scope} cannot be told from others without its number. ${project.message}`;
  return emails.map(defaultComputeNumber).find(Boolean) ?? new ReadFailure(project.kind, message, project.remedy);
}

async function findCloudOwned(
  reader: Reader,
  grants: readonly Grant[],
): Promise<{ owned: ReadonlySet<Item>; blindSpots: readonly BlindSpot[] }> {
  // Google's own grants have no condition.
  const plain = grants.filter((grant: Grant): boolean => grant.condition === "");
  if (reader.scope.startsWith("b/")) return { owned: new Set(bucketDefaults(plain)), blindSpots: [] };
  const agents = plain.filter((grant: Grant): boolean => agentNumber(grant) !== undefined);
  const number = agents.length > 0 ? await numberOfScope(reader) : undefined;
  if (number instanceof ReadFailure) {
    return {
      owned: new Set(),
      blindSpots: agents.map((grant: Grant): BlindSpot => blindSpot(patternOf(grant), number)),
    };
  }
  return { owned: new Set(agents.filter((grant: Grant): boolean => agentNumber(grant) === number)), blindSpots: [] };
}

function itemsOf<T extends Item>({ found }: Part<T>): readonly T[] {
  return found instanceof ReadFailure ? [] : found;
}

/** Never throws ReadFailure: each part that fails is a blind spot, and hides no other. */
export async function readScope(
  client: GcpClient,
  project: Reader["project"],
  wanted: ScopeRequest,
): Promise<LiveScope> {
  const { scope } = wanted;
  const isProject = scope.startsWith("projects/") && scope !== "projects/-";
  const request: ScopeRequest = {
    ...wanted,
    serviceAccounts: wanted.serviceAccounts && isProject,
    everyServiceAccountPolicy: wanted.everyServiceAccountPolicy && isProject,
    customRoles: wanted.customRoles && (isProject || scope.startsWith("organizations/")),
  };
  const listed = once((): Promise<Part<IamObject>["found"]> => settle(listServiceAccounts(client, scope)));
  const accounts = once(async (): ReturnType<Reader["accounts"]> => {
    const found = await listed();
    if (found instanceof ReadFailure) return found;
    return new Map(found.map((account: IamObject): [string, IamObject] => [account.name, account]));
  });
  const reader: Reader = { client, scope, accounts, project };

  const [policies, serviceAccounts, customRoles] = await Promise.all([
    readPolicies(reader, request),
    request.serviceAccounts || request.everyServiceAccountPolicy ? listed() : undefined,
    request.customRoles ? settle(listCustomRoles(client, scope)) : undefined,
  ]);
  const listPart = (type: ObjectType, found: Part["found"] | undefined): Part[] =>
    found ? [{ pattern: { cloud: "gcp", type, scope }, found }] : [];
  // A list that was needed only to find policies is not reported, unless it failed and so left some unread.
  const reportsAccounts = request.serviceAccounts || serviceAccounts instanceof ReadFailure;
  const parts: readonly Part[] = [
    ...listPart("gcp-service-account", reportsAccounts ? serviceAccounts : undefined),
    ...listPart("gcp-custom-role", customRoles),
    ...policies,
  ];

  const read: Pattern[] = [];
  const blindSpots: BlindSpot[] = [];
  for (const { pattern, found } of parts) {
    if (found instanceof ReadFailure) blindSpots.push(blindSpot(pattern, found));
    else read.push(pattern);
  }
  // With every policy in the project read, an account that nobody named or listed has no grants either.
  const isWhole = blindSpots.every(({ pattern }: BlindSpot): boolean => pattern.type === "gcp-custom-role");
  if (isWhole && request.everyServiceAccountPolicy && request.targets.includes(scope)) {
    read.push({ cloud: "gcp", type: "gcp-grant", scope });
  }

  const { owned, blindSpots: unsure } = await findCloudOwned(reader, policies.flatMap(itemsOf));
  const items = parts
    .flatMap(itemsOf)
    .map((item: Item): Item => (owned.has(item) ? { ...item, cloudOwned: true } : item));
  return { cloud: "gcp", scope, items, read, blindSpots: [...blindSpots, ...unsure] };
}
