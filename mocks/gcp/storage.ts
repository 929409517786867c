import { type ApiRequest, listReply, notFound, route, type Route } from "./api.ts";
import { readPolicy, writePolicy, type WrittenPolicy } from "./policies.ts";

const BUCKET = "/storage/v1/(b/[^/]+)";

export const STORAGE_ROUTES: readonly Route[] = [
  route("GET", `${BUCKET}/iam`, "storage.buckets.getIamPolicy", (request) => ({
    ...policyHeader(request),
    ...readPolicy(request, request.target, request.params.optionsRequestedPolicyVersion),
  })),
  route("PUT", `${BUCKET}/iam`, "storage.buckets.setIamPolicy", (request) => ({
    ...policyHeader(request),
    ...writePolicy(request, request.target, request.body as WrittenPolicy),
  })),
  route("GET", `${BUCKET}/o`, "storage.objects.list", list),
  route("GET", "(?:/download)?/storage/v1/(b/[^/]+/o/.+)", "storage.objects.get", (request) => {
    const name = request.target.split("/").slice(3).join("/");
    const content = bucketOf(request).get(name);
    if (content === undefined) throw notFound(`No such object: ${request.target.split("/")[1]}/${name}`);
    return request.params.alt === "media" ? content : { name, size: String(Buffer.byteLength(content)) };
  }),
];

function bucketOf({ cloud, target }: ApiRequest): ReadonlyMap<string, string> {
  const objects = cloud.buckets.get(target.split("/")[1] ?? "");
  if (!objects) throw notFound("The specified bucket does not exist.");
  return objects;
}

function policyHeader(request: ApiRequest): object {
  bucketOf(request);
  return { kind: "storage#policy", resourceId: request.target.replace("b/", "projects/_/buckets/") };
}

function list(request: ApiRequest): object {
  const { prefix = "", delimiter } = request.params;
  const objects: object[] = [];
  const prefixes = new Set<string>();
  for (const name of [...bucketOf(request).keys()].filter((key) => key.startsWith(prefix)).sort()) {
    const end = delimiter ? name.indexOf(delimiter, prefix.length) : -1;
    if (end < 0) objects.push({ kind: "storage#object", name });
    else prefixes.add(name.slice(0, end) + delimiter);
  }
  return {
    kind: "storage#objects",
    prefixes: prefixes.size > 0 && !request.params.pageToken ? [...prefixes] : undefined,
    ...listReply(request, "items", objects, { usual: 1000, most: 1000 }),
  };
}
